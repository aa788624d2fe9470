#include "trail/journey.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "support/error.hpp"
#include "support/text.hpp"
#include "trail/limits.hpp"

namespace runabout {
namespace {

template <typename... Args>
[[noreturn]] void refuse(const JourneyDeclaration& journey, const Place& place, const char* code,
                         fmt::format_string<Args...> format, Args&&... args) {
  throw input_error(code, R"({}journey "{}": {})", place.prefix(), journey.name,
                    fmt::format(format, std::forward<Args>(args)...));
}

void validate_numbers(const JourneyDeclaration& journey, const StepDeclaration& step) {
  if (step.min < 0 || step.max < 1) {
    refuse(journey, step.place, "bad_repeat",
           R"(step "{}" has min {} and max {}; min must be 0 or more, and max 1 or more)", step.name,
           step.min, step.max);
  }
  if (step.min > step.max) {
    refuse(journey, step.place, "min_above_max",
           R"(step "{}" has min {} above its max {}; lower min or raise max)", step.name, step.min, step.max);
  }
  if (step.weight < 1) {
    refuse(journey, step.place, "bad_weight",
           R"(step "{}" has weight {}; a weight is 1 or more, so raise the others' or make it optional)",
           step.name, step.weight);
  }
  if (const double share = step.effect_share.value_or(0); std::isnan(share) || share < 0 || share > 1) {
    refuse(journey, step.place, "bad_share", R"(step "{}" requires an effect in a share of {}; give 0 to 1)",
           step.name, share);
  }
}

}  // namespace

std::vector<std::string> JourneyDeclaration::step_names() const {
  std::vector<std::string> names;
  names.reserve(steps.size());
  for (const StepDeclaration& step : steps) names.push_back(step.name);
  return names;
}

bool JourneyDeclaration::can_fail_as(const std::string& failure_name) const {
  return std::ranges::find(invariants, failure_name, &InvariantDeclaration::name) != invariants.end() ||
         std::ranges::find(steps, failure_name, &StepDeclaration::name) != steps.end();
}

void validate(const JourneyDeclaration& journey) {
  if (journey.steps.empty())
    refuse(journey, journey.place, "no_steps", "it has no steps; declare at least one");
  if (journey.steps.size() > limits::steps) {
    refuse(journey, journey.place, "too_large", "it has {} steps, and the limit is {}; split it",
           journey.steps.size(), limits::steps);
  }
  std::unordered_set<std::string_view> steps;
  for (const StepDeclaration& step : journey.steps) {
    if (!steps.insert(step.name).second) {
      refuse(journey, step.place, "duplicate_name", R"(duplicate step name "{}"; rename one of them)",
             step.name);
    }
    validate_numbers(journey, step);
  }
  for (const StepDeclaration& step : journey.steps) {
    for (const std::string& earlier : step.after) {
      if (steps.contains(earlier)) continue;
      const std::vector<std::string> names = journey.step_names();
      refuse(journey, step.place, "unknown_after",
             R"(step "{}" comes after the unknown step "{}".{} The steps are {}.)", step.name, earlier,
             did_you_mean(earlier, names), quoted_list(names));
    }
  }
  std::unordered_set<std::string_view> invariants;
  for (const InvariantDeclaration& invariant : journey.invariants) {
    if (invariants.insert(invariant.name).second) continue;
    refuse(journey, invariant.place, "duplicate_name", R"(duplicate invariant name "{}"; rename one of them)",
           invariant.name);
  }
}

}  // namespace runabout
