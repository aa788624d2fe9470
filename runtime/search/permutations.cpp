#include "search/permutations.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>

namespace runabout {

Permutations::Permutations(const Roster& roster) : roster_(&roster), placed_(roster.size()) {}

bool Permutations::extend(Move first) {
  const auto is_placed = [&](Move move) -> bool { return placed_[move]; };
  for (Move move = first; move < roster_->size(); ++move) {
    if (placed_[move]) continue;
    if (roster_->step(move).min > 0 && !std::ranges::all_of(roster_->prerequisites(move), is_placed))
      continue;
    placed_[move] = true;
    order_.push_back(move);
    return true;
  }
  return false;
}

bool Permutations::advance() {
  for (bool changed = !std::exchange(started_, true); !changed;) {
    if (order_.empty()) return false;
    const Move last = order_.back();
    order_.pop_back();
    placed_[last] = false;
    changed = extend(last + 1);
  }
  while (extend(0)) continue;
  // Only a cycle of `after` leaves an order unfinished, and then it leaves them all so.
  if (order_.size() < roster_->size()) order_.clear();
  return !order_.empty();
}

std::string Permutations::rank() const {
  boost::multiprecision::cpp_int rank;
  for (auto move = order_.begin(); move != order_.end(); ++move) {
    rank *= order_.end() - move;
    rank += std::count_if(move, order_.end(), [&](Move later) { return later < *move; });
  }
  return rank.str();
}

}  // namespace runabout
