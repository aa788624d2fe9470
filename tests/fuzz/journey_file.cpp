#include <list>

#include "harness.hpp"
#include "journeys.hpp"

void runabout::fuzz(std::string_view input) {
  using namespace journey_file;
  const auto given = [](const std::string& name) { return name.size() == 1 ? Value(name) : Value(); };
  std::list<Journey> journeys;
  try {
    const Document document("in.yaml", std::string(input));
    const auto add = [&](std::string_view name, Place place) -> Journey& {
      return journeys.emplace_back(name, place);
    };
    if (document.root().entries.size() == 1 && document.root().find("invariants")) {
      read_invariants(document, given, add("extra", Place()));
    } else {
      read_journeys(document, given, add);
    }
  } catch (const Error& error) {
    require(std::string_view(error.what()).starts_with("in.yaml:"));
  }
}
