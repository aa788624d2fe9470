// Reads the matrix of step pairs in a coverage summary.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "coverage/summary.hpp"

namespace runabout {

struct PairCounts {
  std::uint64_t seen = 0;
  std::uint64_t unseen = 0;
  std::uint64_t excluded = 0;

  std::uint64_t possible() const { return seen + unseen; }
};

PairCounts count_pairs(const CoverageSummary& coverage);

/// The first `limit` pairs that are neither seen nor excluded, as indexes into `coverage.steps`.
std::vector<std::pair<std::size_t, std::size_t>> unseen_pairs(const CoverageSummary& coverage,
                                                              std::size_t limit);

}  // namespace runabout
