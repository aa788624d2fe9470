// What a journey declares, without the code behind it.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "trail/place.hpp"

namespace runabout {

inline constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

struct StepDeclaration {
  std::string name;
  Place place;
  std::vector<std::string> after;
  std::int64_t min = 1;
  std::int64_t max = 1;
  std::int64_t weight = 1;
  bool has_condition = false;
  std::optional<double> effect_share;  ///< The least share of its runs that must take effect.
};

struct InvariantDeclaration {
  std::string name;
  Place place;
  bool from_start = false;
};

/// A failure that no longer fails a run. An empty step stands for any.
struct KnownFailure {
  std::string name;  ///< The invariant's, else the step's.
  std::string step;

  bool covers(const std::string& failure_name, const std::string& failing_step) const {
    return name == failure_name && (step.empty() || step == failing_step);
  }
  bool operator==(const KnownFailure&) const = default;
};

struct JourneyDeclaration {
  std::string name;
  Place place;
  std::vector<StepDeclaration> steps;
  std::vector<InvariantDeclaration> invariants;
  std::vector<KnownFailure> known_failures;
  bool require_effect = false;
  bool has_set_up = false;

  std::vector<std::string> step_names() const;

  /// Whether it has an invariant or a step of that name.
  bool can_fail_as(const std::string& failure_name) const;
};

/// Throws an input error for the first thing that makes the journey unplayable.
void validate(const JourneyDeclaration& journey);

}  // namespace runabout
