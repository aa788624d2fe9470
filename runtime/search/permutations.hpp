// The orders of an exhaustive run.
#pragma once

#include <string>
#include <vector>

#include "trail/roster.hpp"

namespace runabout {

/// In lexicographic order, the permutations in which no required step precedes one of its `after` steps.
class Permutations {
 public:
  explicit Permutations(const Roster& roster);

  /// Moves to the first, and then to each next one. False when there are no more.
  bool advance();

  const std::vector<Move>& order() const { return order_; }

  /// Its number among all n! permutations, in decimal.
  std::string rank() const;

 private:
  /// Appends the lowest move from `first` on that may come next.
  bool extend(Move first);

  const Roster* roster_;
  std::vector<Move> order_;
  std::vector<bool> placed_;
  bool started_ = false;
};

}  // namespace runabout
