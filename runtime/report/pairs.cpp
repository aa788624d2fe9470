#include "report/pairs.hpp"

#include <algorithm>

namespace runabout {

PairCounts count_pairs(const CoverageSummary& coverage) {
  const auto count = [&](Pair kind) {
    std::uint64_t total = 0;
    for (const std::string& row : coverage.pairs) total += std::ranges::count(row, static_cast<char>(kind));
    return total;
  };
  return {.seen = count(Pair::seen), .unseen = count(Pair::unseen), .excluded = count(Pair::excluded)};
}

std::vector<std::pair<std::size_t, std::size_t>> unseen_pairs(const CoverageSummary& coverage,
                                                              std::size_t limit) {
  std::vector<std::pair<std::size_t, std::size_t>> found;
  for (std::size_t x = 0; x < coverage.pairs.size(); ++x) {
    for (std::size_t y = 0; y < coverage.pairs[x].size(); ++y) {
      if (found.size() == limit) return found;
      if (Pair{coverage.pairs[x][y]} == Pair::unseen) found.emplace_back(x, y);
    }
  }
  return found;
}

}  // namespace runabout
