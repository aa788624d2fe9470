#include "database/mysql/schema.hpp"

#include <algorithm>

#include "database/mysql/work_lock.hpp"
#include "support/json.hpp"
#include "support/percent.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// SHOW CREATE TABLE puts the counter among the options, on the line that closes the list of columns.
std::string without_counter(std::string create) {
  const std::size_t start = create.find(" AUTO_INCREMENT=", create.find("\n) ENGINE="));
  if (start != std::string::npos) create.erase(start, create.find(' ', start + 1) - start);
  return create;
}

Named::value_type comparable(const Definition& definition) {
  return {lower_case(definition.kind) + " " + definition.name,
          percent_encode(without_counter(definition.create), " `(),")};
}

/// Triggers always count, since they go with their tables and must be made in their order.
std::vector<Definition> not_among(std::vector<Definition> definitions, const Named& others) {
  std::erase_if(definitions, [&](const Definition& definition) {
    const auto [name, text] = comparable(definition);
    const auto other = others.find(name);
    return definition.kind != "TRIGGER" && other != others.end() && other->second == text;
  });
  return definitions;
}

/// Another user's view or routine takes privileges that we may lack. For triggers, the snapshot has checked.
bool can_make_all(MysqlConnection& restorer, const std::vector<Definition>& definitions) {
  const std::string user = plain_text(only_cell(restorer.query("SELECT current_user()")));
  const std::string ours = fmt::format(" DEFINER=`{}` ", replace_all(user, "@", "`@`"));
  return std::ranges::all_of(definitions, [&](const Definition& each) {
    return each.kind == "TABLE" || each.kind == "SEQUENCE" || each.kind == "TRIGGER" ||
           each.create.find(ours) != std::string::npos;
  });
}

}  // namespace

Named comparable(const std::vector<Definition>& definitions) {
  Named all;
  for (const Definition& definition : definitions) all.insert(comparable(definition));
  return all;
}

Named take_inventory(MysqlConnection& restorer) {
  Named inventory;
  for (const Definition& definition : definitions(restorer)) {
    inventory.emplace(fmt::format("{:09}", inventory.size()), to_json(to_value(definition)));
  }
  return inventory;
}

bool rebuild_schema(MysqlConnection& restorer, const Named& inventory) {
  const WorkLock lock(restorer);
  std::vector<Definition> saved;
  for (const auto& [turn, json] : inventory) saved.push_back(to_definition(parse_json(json)));
  const std::vector<Definition> current = definitions(restorer);

  const std::vector<Definition> missing = not_among(saved, comparable(current));
  if (!can_make_all(restorer, missing)) return false;
  for (const Definition& definition : not_among(current, comparable(saved))) drop(restorer, definition);
  create_all(restorer, missing);
  return true;
}

}  // namespace runabout
