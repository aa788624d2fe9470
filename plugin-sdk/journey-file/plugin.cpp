// The plugin that plays journey files. The host names the files in parameters; see
// runtime/plugin/journey_files.hpp.
#include <list>
#include <runabout/runabout.hpp>

#include "journeys.hpp"

namespace runabout::journey_file {
namespace {

const Document& open(const std::string& path) {
  static std::list<Document> documents;
  return documents.emplace_back(path, read_bytes(path));
}

Value given(const std::string& name) {
  // Only a parameter that is set comes back the same whatever the fallback.
  const std::string value = param(name, "");
  return value == param(name, "?") ? Value(value) : Value();
}

void declare(Plugin& plugin) {
  if (const Value path = given("=journeys"); !path.is_null()) {
    read_journeys(open(path.text()), given, [&](std::string_view name, Place place) -> Journey& {
      return plugin.journey(name, place);
    });
  }
  for (int number = 0;; ++number) {
    const std::string name = fmt::format("=invariants {}", number);
    if (given(name).is_null()) return;
    read_invariants(open(param(name)), given, plugin.journey(name));
  }
}

}  // namespace
}  // namespace runabout::journey_file

RUNABOUT_PLUGIN(plugin) {
  try {
    runabout::journey_file::declare(plugin);
  } catch (const runabout::Error& error) {
    runabout::abort(error.what());
  }
}
