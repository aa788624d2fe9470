#include "coverage/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "support/text.hpp"

namespace runabout {
namespace {

template <typename Key>
std::string commonest_first(const std::map<Key, std::uint64_t>& counts) {
  constexpr std::size_t most = 5;
  std::multimap<std::uint64_t, Key, std::greater<>> sorted;
  for (const auto& [key, count] : counts) sorted.emplace(count, key);
  std::vector<std::string> pieces;
  for (const auto& [count, key] : sorted) {
    if (pieces.size() < most) pieces.push_back(fmt::format("{} ({})", key, count));
  }
  if (sorted.size() > most) pieces.push_back(fmt::format("and {} more", sorted.size() - most));
  return join(pieces, ", ");
}

}  // namespace

void add(StepCoverage& sum, const StepCoverage& more) {
  sum.executions += more.executions;
  sum.trails += more.trails;
  sum.effective += more.effective;
  for (const auto& [reason, count] : more.no_effect) sum.no_effect[reason] += count;
  for (const auto& [status, count] : more.statuses) sum.statuses[status] += count;
  sum.required_share = std::max(sum.required_share, more.required_share);
}

std::string no_effect_reasons(const StepCoverage& step) { return commonest_first(step.no_effect); }

std::string status_counts(const StepCoverage& step) { return commonest_first(step.statuses); }

}  // namespace runabout
