#include "trail/artifact.hpp"

#include "support/error.hpp"

namespace runabout {
namespace {

[[noreturn]] void refuse(std::string_view where, std::string_view wanted, const Value* found) {
  throw input_error("bad_trail", "{} must be {}, but is {}", where, wanted,
                    found ? display(*found) : "missing");
}

std::int64_t integer_from(const Value* value, std::string_view where) {
  const auto* integer = value ? value->as<std::int64_t>() : nullptr;
  if (!integer) refuse(where, "a whole number that fits in 64 bits", value);
  return *integer;
}

ArtifactEntry entry_from(const Value& value, std::size_t index) {
  const auto where = [&](std::string_view part) { return fmt::format("{}/steps/{}", part, index); };
  const auto* parts = value.as<List>();
  if (!parts || parts->size() < 3 || parts->size() > 4) {
    refuse(where(""), "[label or null, step, run] with an optional list of values", &value);
  }
  const Value& label = parts->at(0);
  const Value& step = parts->at(1);
  if (!label.is_null() && !label.as<std::string>()) refuse(where("the label in "), "text or null", &label);
  if (!step.as<std::string>()) refuse(where("the step in "), "text", &step);

  ArtifactEntry entry{.step = plain_text(step), .run = integer_from(&parts->at(2), where("the run in "))};
  if (!label.is_null()) entry.label = plain_text(label);
  if (parts->size() == 4) {
    const auto* values = parts->back().as<List>();
    if (!values) refuse(where("the values in "), "a list", &parts->back());
    const std::string each = where("each value in ");
    entry.values.emplace();
    for (const Value& drawn : *values) entry.values->push_back(integer_from(&drawn, each));
  }
  return entry;
}

}  // namespace

Value to_value(const Artifact& artifact) {
  List steps;
  for (const ArtifactEntry& entry : artifact.steps) {
    List parts{entry.label ? Value(*entry.label) : Value(), entry.step, entry.run};
    if (entry.values) parts.emplace_back(List(entry.values->begin(), entry.values->end()));
    steps.emplace_back(std::move(parts));
  }
  return Object{{"seed", artifact.seed}, {"steps", std::move(steps)}};
}

Artifact artifact_from(const Value& object) {
  if (!object.as<Object>()) refuse("a trail", R"(an object with "seed" and "steps")", &object);
  Artifact artifact{.seed = integer_from(object.find("seed"), "/seed")};
  const Value* steps = object.find("steps");
  if (!steps || !steps->as<List>()) refuse("/steps", "a list", steps);
  for (const Value& entry : *steps->as<List>()) {
    artifact.steps.push_back(entry_from(entry, artifact.steps.size()));
  }
  return artifact;
}

}  // namespace runabout
