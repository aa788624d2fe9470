#include "database/mysql/triggers.hpp"

#include "support/json.hpp"
#include "support/percent.hpp"

namespace runabout {
namespace {

constexpr std::string_view note = "triggers";

void drop(MysqlConnection& restorer, const std::string& trigger) {
  restorer.query("DROP TRIGGER IF EXISTS " + restorer.quote(trigger));
}

}  // namespace

void set_triggers_aside(MysqlConnection& restorer, Store& store, const std::vector<Definition>& triggers) {
  List written;
  for (const Definition& trigger : triggers) {
    // The statement need not be UTF-8, which JSON must be.
    written.emplace_back(List{trigger.name, trigger.settings, percent_encode(trigger.create, " ")});
  }
  store.write(note, to_json(written));
  for (const Definition& trigger : triggers) drop(restorer, trigger.name);
}

void reinstate_triggers(MysqlConnection& restorer, Store& store) {
  const auto body = store.read(note);
  if (!body) return;
  const Value written = parse_json(*body);
  // Each is made anew even if it is there, so that they end up in their order.
  for (const Value& entry : std::get<List>(written)) {
    const auto& parts = std::get<List>(entry);
    drop(restorer, text_of(parts.at(0)));
    create(restorer,
           {.settings = text_of(parts.at(1)), .create = percent_decode(text_of(parts.at(2))).value()});
  }
  store.erase(note);
}

bool triggers_are_aside(Store& store) { return store.read(note).has_value(); }

}  // namespace runabout
