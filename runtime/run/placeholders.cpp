#include "run/placeholders.hpp"

#include <algorithm>

#include "app/app.hpp"
#include "database/client_options.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// "db" or "dir" if it is the first of its kind, and the same with its name.
std::vector<std::string> names_of(const StateSettings& state, const Address& store) {
  const std::string kind = store.is_directory() ? "dir" : "db";
  std::vector<std::string> names;
  const Address& first = *std::ranges::find(state.stores, store.is_directory(), &Address::is_directory);
  if (first.name == store.name && first.display() == store.display()) names.push_back(kind);
  if (!store.name.empty()) names.push_back(kind + ":" + store.name);
  return names;
}

/// Under what follows the store's name. These differ between a copy and its original.
std::vector<Placeholder> locating_parts(const Address& store) {
  if (store.is_directory()) return {{"", store.path}};
  const std::string url = store.spelled_url();
  const bool has_password = !store.password.empty();
  return {{"", store.spelling.is_plain_file ? store.path : url, has_password},
          {".url", url, has_password},
          {".name", store.path},
          {".path", store.path}};
}

std::vector<Placeholder> all_parts(const Address& store) {
  std::vector<Placeholder> parts = locating_parts(store);
  if (store.is_directory()) return parts;
  const Endpoint server = store.is_on_disk() ? Endpoint() : endpoint_of(store);
  parts.insert(parts.end(), {{".host", server.host},
                             {".port", server.port},
                             {".user", store.user},
                             {".password", store.password, true}});
  return parts;
}

std::vector<Placeholder> store_placeholders(const StateSettings& state) {
  std::vector<Placeholder> placeholders;
  for (const Address& store : state.stores) {
    for (const std::string& name : names_of(state, store)) {
      for (const Placeholder& part : all_parts(store))
        placeholders.push_back({name + part.name, part.value, part.is_secret});
    }
  }
  return placeholders;
}

}  // namespace

std::vector<Placeholder> placeholders_for(const Target& target) {
  std::vector<Placeholder> placeholders = store_placeholders(target.state);
  placeholders.push_back({"port", target.base_url.empty() ? "" : BaseUrl(target.base_url).parts().port});
  return placeholders;
}

std::vector<std::string> locating_placeholders(const StateSettings& state, const Address& store) {
  std::vector<std::string> placeholders;
  for (const std::string& name : names_of(state, store)) {
    for (const Placeholder& part : locating_parts(store)) placeholders.push_back(name + part.name);
  }
  return placeholders;
}

bool has_placeholder(const Command& command, const std::string& name) {
  return fill_command(command, {{name, "-"}}).line != command.line;
}

void check_placeholders(const Command& command, std::string_view flag, const StateSettings& state) {
  const Command left = fill_command(command, store_placeholders(state));
  const auto first = std::ranges::find(state.stores, false, &Address::is_directory);
  if (first != state.stores.end() && first->spelling.is_plain_file &&
      command.line.find("URL={db}") != std::string::npos)
    log_note(fmt::format("{{db}} in {} is the SQLite file's path; if the app wants a URL, write {{db.url}}",
                         flag));
  std::vector<std::string> starts{"{db}", "{db."};
  for (const Address& store : state.stores) starts.push_back("{db:" + store.name + ".");
  for (const std::string& start : starts) {
    const std::size_t at = left.line.find(start);
    if (at == std::string::npos) continue;
    const std::string name = left.line.substr(at + 1, left.line.find('}', at) - at - 1);
    if (!has_placeholder(left, name)) continue;
    throw input_error("usage", "{} has {{{}}}, but {}", flag, name,
                      first == state.stores.end()
                          ? "there is no database; add --db URL"
                          : "the parts of a database are url, host, port, user, password, name and path");
  }
}

Command filled_in(Command command, const Target& target) {
  return fill_command(std::move(command), placeholders_for(target));
}

Path filled_in(const Path& path, const Target& target) {
  std::string text = path;
  for (const Placeholder& each : placeholders_for(target))
    text = replace_all(text, '{' + each.name + '}', each.value);
  return text;
}

}  // namespace runabout
