#include "run/placeholders.hpp"

#include <algorithm>

#include "app/app.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

Fields placeholders_for(const Target& target) {
  Fields placeholders{{"port", target.base_url.empty() ? "" : BaseUrl(target.base_url).parts().port}};
  for (const Address& store : target.state.stores) {
    for (const std::string& name : placeholders_of(target.state, store))
      placeholders.push_back({name, store.for_app()});
  }
  return placeholders;
}

}  // namespace

std::vector<std::string> placeholders_of(const StateSettings& state, const Address& store) {
  const std::string kind = store.is_directory() ? "dir" : "db";
  std::vector<std::string> names;
  const Address& first = *std::ranges::find(state.stores, store.is_directory(), &Address::is_directory);
  if (first.name == store.name && first.for_app() == store.for_app()) names.push_back(kind);
  if (!store.name.empty()) names.push_back(kind + ":" + store.name);
  return names;
}

Command filled_in(Command command, const Target& target) {
  command.written = std::exchange(command.line, fill_command(command.line, placeholders_for(target)));
  return command;
}

Path filled_in(const Path& path, const Target& target) {
  std::string text = path;
  for (const auto& [name, value] : placeholders_for(target))
    text = replace_all(text, '{' + name + '}', value);
  return text;
}

}  // namespace runabout
