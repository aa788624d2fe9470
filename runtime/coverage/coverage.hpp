// Counts what trails cover, failing ones too.
#pragma once

#include <unordered_set>

#include "coverage/summary.hpp"
#include "trail/trail.hpp"

namespace runabout {

class Coverage {
 public:
  explicit Coverage(const Roster& roster);

  void add(const Trail& trail);
  CoverageSummary summary() const;

 private:
  /// A set of moves.
  using Bits = std::vector<std::uint64_t>;

  void count(const Execution& execution);

  /// The moves that `move` comes after, directly or not.
  std::vector<bool> ancestors(Move move) const;

  const Roster& roster_;
  std::uint64_t trails_ = 0;
  std::vector<StepCoverage> steps_;
  std::vector<std::uint64_t> last_trail_;  // the latest in which each move ran
  std::vector<Move> first_seen_;
  std::vector<Bits> seen_before_;  // for each move, once it has run
  std::unordered_set<std::uint64_t> orderings_;
};

}  // namespace runabout
