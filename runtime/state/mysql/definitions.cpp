#include "state/mysql/definitions.hpp"

#include <algorithm>
#include <set>

#include "database/mysql/work_lock.hpp"
#include "support/json.hpp"
#include "support/percent.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

Definition read_definition(MysqlConnection& connection, Definition definition) {
  const Rows shown =
      connection.query(fmt::format("SHOW CREATE {} {}", definition.kind, connection.quote(definition.name)));
  std::vector<std::string> settings;
  for (std::size_t at = 0; at < shown.columns.size(); ++at) {
    const std::string& column = shown.columns[at];
    const std::string text = plain_text(shown.rows.at(0)[at]);
    if (column.starts_with("Create ") || column == "SQL Original Statement") definition.create = text;
    if (column == "sql_mode" || column == "character_set_client" || column == "collation_connection") {
      settings.push_back(fmt::format("{} = '{}'", column, text));
    }
  }
  if (!settings.empty()) definition.settings = "SET " + join(settings, ", ");
  return definition;
}

/// Runs `work` under other session settings than a restorer's.
template <typename Work>
void with_settings(MysqlConnection& connection, const std::string& settings, const Work& work) {
  if (!settings.empty()) connection.execute(settings);
  try {
    work();
  } catch (const SqlError&) {
    connection.apply_restorer_settings();
    throw;
  }
  connection.apply_restorer_settings();
}

/// SHOW CREATE TABLE puts the counter among the options, on the line that closes the list of columns.
std::string without_counter(std::string create) {
  const std::size_t start = create.find(" AUTO_INCREMENT=", create.find("\n) ENGINE="));
  if (start != std::string::npos) create.erase(start, create.find(' ', start + 1) - start);
  return create;
}

/// A server with a binary log takes only such a function, even from a superuser.
bool is_safe_to_log(const std::string& function) {
  return std::ranges::any_of(std::array{"\n    DETERMINISTIC\n", "\n    NO SQL\n", "\n    READS SQL DATA\n"},
                             [&](const char* line) { return function.find(line) != std::string::npos; });
}

Named::value_type comparable(const Definition& definition) {
  return {lower_case(definition.kind) + " " + definition.name,
          percent_encode(without_counter(definition.create), " `(),")};
}

std::vector<Definition> not_among(std::vector<Definition> definitions, const Named& others) {
  const auto is_among = [&](const Definition& definition) {
    const auto [name, text] = comparable(definition);
    const auto other = others.find(name);
    return other != others.end() && other->second == text;
  };
  std::erase_if(definitions, is_among);
  return definitions;
}

}  // namespace

std::vector<Definition> definitions(MysqlConnection& connection) {
  const auto listed = connection.select<5>(
      fmt::format("{} UNION ALL SELECT 3, routine_type, routine_name, '', 0 FROM information_schema.routines "
                  "WHERE routine_schema = database() UNION ALL SELECT 5, 'TRIGGER', trigger_name, "
                  "event_object_table, action_order "
                  "FROM information_schema.triggers WHERE trigger_schema = database() AND "
                  "event_object_schema = database() "
                  "AND trigger_name NOT REGEXP '{}' ORDER BY 1, 5, 3",
                  app_tables("CASE table_type WHEN 'SEQUENCE' THEN 1 "
                             "WHEN 'VIEW' THEN 4 ELSE 2 END, IF(table_type IN ('SEQUENCE', 'VIEW'), "
                             "table_type, 'TABLE'), table_name, '', 0",
                             "table_type <> 'TEMPORARY'"),
                  our_mysql_names));
  std::vector<Definition> all;
  with_settings(connection, "SET character_set_results = binary", [&] {
    for (const auto& [turn, kind, name, table, order] : listed) {
      all.push_back(read_definition(connection, {kind, name, table}));
    }
  });
  return all;
}

void create(MysqlConnection& connection, const Definition& definition) {
  with_settings(connection, definition.settings, [&] { connection.query(definition.create); });
}

void create_all(MysqlConnection& connection, std::vector<Definition> pending) {
  while (!pending.empty()) {
    std::vector<Definition> failed;
    for (const Definition& definition : pending) {
      try {
        create(connection, definition);
      } catch (const SqlError&) {
        failed.push_back(definition);
        if (definition.kind != "VIEW" || failed.size() == pending.size()) throw;
      }
    }
    pending = std::move(failed);
  }
}

Value to_value(const Definition& definition) {
  // The statement need not be UTF-8, which JSON must be.
  return List{definition.kind, definition.name, definition.table, definition.settings,
              percent_encode(definition.create, " `(),")};
}

Definition to_definition(const Value& value) {
  const auto part = [&](std::size_t at) { return plain_text(std::get<List>(value).at(at)); };
  return {part(0), part(1), part(2), part(3), percent_decode(part(4)).value()};
}

void drop(MysqlConnection& connection, const Definition& definition) {
  connection.execute(fmt::format("DROP {} IF EXISTS {}", definition.kind, connection.quote(definition.name)));
}

bool can_make_all(MysqlConnection& restorer, const std::vector<Definition>& definitions) {
  if (definitions.empty()) return true;
  const Texts privileges = restorer.select_column(
      "SELECT privilege_type FROM information_schema.user_privileges WHERE replace(grantee, '''', '') = "
      "current_user()");
  const auto has = [&](std::string_view privilege) { return std::ranges::count(privileges, privilege) > 0; };
  const auto [user, is_mysql, is_trusted] =
      restorer
          .select<3>(
              "SELECT current_user(), 0 /*!80016 + 1 */, NOT @@log_bin OR @@log_bin_trust_function_creators")
          .at(0);
  // We cannot see whether a definer exists, or is one of MySQL's system users.
  const bool names_any_definer = (has("SUPER") || has("SET USER") || has("SET_USER_ID") ||
                                  (has("SET_ANY_DEFINER") && has("ALLOW_NONEXISTENT_DEFINER"))) &&
                                 (is_mysql != "1" || has("SYSTEM_USER"));
  const std::string ours = fmt::format(" DEFINER=`{}` ", replace_all(user, "@", "`@`"));
  return std::ranges::all_of(definitions, [&, is_limited = is_trusted != "1"](const Definition& each) {
    if (each.kind == "TABLE" || each.kind == "SEQUENCE") return true;
    if (each.create.empty()) return false;
    if (is_limited && (each.kind == "TRIGGER" || each.kind == "FUNCTION") && !has("SUPER")) return false;
    if (is_limited && each.kind == "FUNCTION" && !is_safe_to_log(each.create)) return false;
    // Under ANSI_QUOTES, the definer is shown in those.
    return names_any_definer || replace_all(each.create, "\"", "`").find(ours) != std::string::npos;
  });
}

Named comparable(const std::vector<Definition>& definitions) {
  Named all;
  for (const Definition& definition : definitions) all.insert(comparable(definition));
  return all;
}

Named inventory_of(const std::vector<Definition>& definitions) {
  Named inventory;
  for (const Definition& definition : definitions) {
    inventory.emplace(fmt::format("{:09}", inventory.size()), to_json(to_value(definition)));
  }
  return inventory;
}

bool rebuild_schema(MysqlConnection& restorer, const Named& inventory) {
  const WorkLock lock(restorer);
  std::vector<Definition> saved;
  for (const auto& [turn, json] : inventory) saved.push_back(to_definition(parse_json(json)));
  const std::vector<Definition> current = definitions(restorer);

  std::vector<Definition> missing = not_among(saved, comparable(current));
  std::vector<Definition> unwanted = not_among(current, comparable(saved));

  // Triggers go with their table, and those of one table must be made in their order.
  std::set<std::string> tables;
  for (const std::vector<Definition>* changed : {&missing, &unwanted}) {
    for (const Definition& each : *changed) tables.insert(each.kind == "TRIGGER" ? each.table : each.name);
  }
  const auto is_their_trigger = [&](const Definition& each) {
    return each.kind == "TRIGGER" && tables.contains(each.table);
  };
  std::erase_if(missing, is_their_trigger);
  std::ranges::copy_if(saved, std::back_inserter(missing), is_their_trigger);
  std::ranges::copy_if(current, std::back_inserter(unwanted), is_their_trigger);

  if (!can_make_all(restorer, missing)) return false;
  for (const Definition& definition : unwanted) drop(restorer, definition);
  create_all(restorer, missing);
  return true;
}

}  // namespace runabout
