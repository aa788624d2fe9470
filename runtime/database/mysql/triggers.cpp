#include "database/mysql/triggers.hpp"

#include <algorithm>

#include "support/json.hpp"

namespace runabout {
namespace {

constexpr std::string_view note = "triggers";

}  // namespace

void set_triggers_aside(MysqlConnection& restorer, Store& store, const std::vector<Definition>& triggers) {
  List written;
  std::ranges::transform(triggers, std::back_inserter(written), to_value);
  store.write(note, to_json(written));
  for (const Definition& trigger : triggers) drop(restorer, trigger);
}

void reinstate_triggers(MysqlConnection& restorer, Store& store) {
  const auto body = store.read(note);
  if (!body) return;
  const Value written = parse_json(*body);
  // Each is made anew even if it is there, so that they end up in their order.
  for (const Value& entry : std::get<List>(written)) {
    const Definition trigger = to_definition(entry);
    drop(restorer, trigger);
    create(restorer, trigger);
  }
  store.erase(note);
}

bool triggers_are_aside(Store& store) { return store.read(note).has_value(); }

}  // namespace runabout
