// What a run's trails covered, as plain values that shards can add up.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace runabout {

struct StepCoverage {
  std::string name;  ///< "LABEL: STEP" where there are several instances.
  std::uint64_t executions = 0;
  std::uint64_t trails = 0;
  std::uint64_t effective = 0;
  std::map<std::string, std::uint64_t> no_effect;  ///< Executions by reason.
  std::map<int, std::uint64_t> statuses;           ///< Responses by HTTP status.

  /// The least share of its executions that must take effect. 0 means at least one of them.
  std::optional<double> required_share;
};

void add(StepCoverage& sum, const StepCoverage& more);

/// "rejected with 409 (12), no post yet (3)", the commonest first.
std::string no_effect_reasons(const StepCoverage& step);

/// "201 (12), 409 (3)".
std::string status_counts(const StepCoverage& step);

/// Whether one step was seen anywhere before another in a trail.
enum class Pair : char { unseen = '.', seen = 'x', excluded = '-' };

struct CoverageSummary {
  std::uint64_t trails = 0;

  /// The steps that ran, in order of first execution, and the names of the rest in declared order.
  std::vector<StepCoverage> steps;
  std::vector<std::string> never_ran;
  std::vector<std::string> required_never_ran;  ///< Those of `never_ran` that must take effect.

  /// `pairs[x][y]` is a `Pair` for "steps[x] before steps[y]". The diagonal is no pair, and holds a space.
  std::vector<std::string> pairs;

  /// A hash of each distinct sequence of steps, sorted. The same in every process.
  std::vector<std::uint64_t> orderings;
};

}  // namespace runabout
