#include "database/mysql/catalog.hpp"

#include "database/mysql/store.hpp"
#include "support/percent.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// A condition on a column of names.
const std::string not_ours = fmt::format("NOT REGEXP '^runabout_notes$|^{}|{}'", trap_prefix, shadow_names);

std::string app_tables(std::string_view select, std::string_view condition) {
  return fmt::format(
      "SELECT {} FROM information_schema.tables WHERE table_schema = database() AND table_name {} AND {}",
      select, not_ours, condition);
}

/// A cell as text that tells all its values apart, whatever the collation, and cannot run into its neighbour.
std::string exact_cell(const std::string& column, std::string_view type) {
  // Joined to others, a long value could pass max_allowed_packet and turn the whole into NULL.
  if (type.ends_with("blob") || type.ends_with("text") || type == "json")
    return "ifnull(md5(" + column + "), '')";
  if (type.ends_with("int") && !type.ends_with("point")) return "ifnull(" + column + ", '')";
  if (type == "float" || type == "double")
    return "ifnull(" + column + " + 0e0, '')";  // a FLOAT prints rounded
  return "quote(cast(" + column + " AS binary))";
}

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
void with_settings(MysqlConnection& connection, std::string_view settings, const Work& work) {
  connection.query(settings);
  try {
    work();
  } catch (const SqlError&) {
    connection.apply_restorer_settings();
    throw;
  }
  connection.apply_restorer_settings();
}

}  // namespace

std::vector<Definition> definitions(MysqlConnection& connection) {
  const Rows listed = connection.query(
      fmt::format("{} UNION ALL SELECT 3, routine_type, routine_name, '', 0 FROM information_schema.routines "
                  "WHERE routine_schema = database() UNION ALL SELECT 5, 'TRIGGER', trigger_name, "
                  "event_object_table, action_order "
                  "FROM information_schema.triggers WHERE trigger_schema = database() AND "
                  "event_object_schema = database() "
                  "AND trigger_name {} ORDER BY 1, 5, 3",
                  app_tables("CASE table_type WHEN 'SEQUENCE' THEN 1 WHEN 'VIEW' THEN 4 ELSE 2 END, "
                             "IF(table_type IN ('SEQUENCE', 'VIEW'), table_type, 'TABLE'), table_name, '', 0",
                             "table_type <> 'TEMPORARY'"),
                  not_ours));
  std::vector<Definition> all;
  with_settings(connection, "SET character_set_results = binary", [&] {
    for (const Row& row : listed.rows) {
      all.push_back(
          read_definition(connection, {plain_text(row[1]), plain_text(row[2]), plain_text(row[3])}));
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
  const auto part = [&](std::size_t at) { return text_of(std::get<List>(value).at(at)); };
  return {part(0), part(1), part(2), part(3), percent_decode(part(4)).value()};
}

void drop(MysqlConnection& connection, const Definition& definition) {
  connection.query(fmt::format("DROP {} IF EXISTS {}", definition.kind, connection.quote(definition.name)));
}

std::vector<ShadowedTable> shadowed_tables(MysqlConnection& connection) {
  std::map<std::string, ShadowedTable> by_table;
  for (const std::string& name : first_column(
           connection.query(app_tables("table_name", "table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')")))) {
    by_table[name] = {{name, connection.quote(name)}, in_stored_order(connection.quote(name))};
  }
  std::map<std::string, std::vector<std::string>> exact_cells;
  for (const Row& row :
       connection
           .query("SELECT table_name, column_name, data_type, coalesce(generation_expression, '') = '' "
                  "FROM information_schema.columns WHERE table_schema = database() ORDER BY ordinal_position")
           .rows) {
    const auto table = by_table.find(plain_text(row[0]));
    if (table == by_table.end()) continue;
    const std::string column = plain_text(row[1]);
    table->second.columns.push_back(column);
    if (integer_of(row[3]) == 0) continue;
    table->second.writable.push_back(column);
    exact_cells[table->first].push_back(exact_cell(connection.quote(column), plain_text(row[2])));
  }
  for (const Row& row :
       connection
           .query("SELECT table_name, column_name FROM information_schema.statistics "
                  "WHERE table_schema = database() AND index_name = 'PRIMARY' ORDER BY seq_in_index")
           .rows) {
    const auto table = by_table.find(plain_text(row[0]));
    if (table != by_table.end()) table->second.key.push_back(plain_text(row[1]));
  }

  std::vector<ShadowedTable> tables;
  for (auto& [name, table] : by_table) {
    table.cells = connection.quote_all(table.columns);
    table.insert_cells = connection.quote_all(table.writable);
    const std::string row =
        exact_cells[name].empty() ? "''" : "concat_ws(',', " + join(exact_cells[name], ", ") + ")";
    table.digest = "md5(" + row + ")";
    table.signature = fmt::format("concat_ws(' ', count(*), md5(group_concat({})))", row);
    tables.push_back(std::move(table));
  }
  return tables;
}

std::vector<Table> MysqlConnection::tables() {
  const std::vector<ShadowedTable> all = shadowed_tables(*this);
  return {all.begin(), all.end()};
}

std::vector<std::string> innodb_tables(MysqlConnection& connection) {
  return first_column(connection.query(app_tables("table_name", "engine = 'InnoDB'")));
}

std::string in_stored_order(std::string_view table) { return fmt::format("{} USE INDEX ()", table); }

std::string copy_rows(const ShadowedTable& table, std::string_view from, std::string_view to) {
  return fmt::format("INSERT INTO {0} ({1}) SELECT {1} FROM {2}", to, table.insert_cells,
                     in_stored_order(from));
}

std::vector<std::string> obstacles(MysqlConnection& connection) {
  // Putting rows back takes dropping a table's triggers and making them again, as whoever defined them.
  return first_column(connection.query(fmt::format(
      "{} UNION ALL {} UNION ALL "
      "SELECT concat('the trigger ', trigger_name, ', which only its definer ', definer, "
      "' or a user with the SET USER privilege could make again') FROM information_schema.triggers "
      "WHERE trigger_schema = database() AND trigger_name {} AND definer <> current_user() AND NOT EXISTS ("
      "SELECT 1 FROM information_schema.user_privileges WHERE replace(grantee, '''', '') = current_user() "
      "AND privilege_type IN ('SUPER', 'SET USER', 'SET_USER_ID', 'SET_ANY_DEFINER')) LIMIT 10",
      app_tables("concat('the history of the system-versioned table ', table_name)",
                 "table_type = 'SYSTEM VERSIONED'"),
      app_tables("concat('the table ', table_name, ', whose engine is ', engine)",
                 "engine NOT IN ('InnoDB', 'MyISAM', 'Aria', 'MEMORY')"),
      not_ours)));
}

Named auto_increments(MysqlConnection& connection) {
  return by_name(connection.query(app_tables("table_name, auto_increment", "auto_increment IS NOT NULL")));
}

void restart_auto_increment(MysqlConnection& connection, const std::string& table, const std::string& next) {
  connection.query(fmt::format("ALTER TABLE {} AUTO_INCREMENT = {}", connection.quote(table), next));
}

std::vector<std::string> sequences(MysqlConnection& connection) {
  return first_column(connection.query(app_tables("table_name", "table_type = 'SEQUENCE'")));
}

std::string settle_sequence(MysqlConnection& connection, const std::string& name) {
  std::string next =
      plain_text(only_cell(connection.query("SELECT nextval(" + connection.quote(name) + ")")));
  restart_sequence(connection, name, next);
  return next;
}

void restart_sequence(MysqlConnection& connection, const std::string& name, const std::string& next) {
  connection.query(fmt::format("ALTER SEQUENCE {} RESTART WITH {}", connection.quote(name), next));
}

}  // namespace runabout
