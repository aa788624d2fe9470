#include "search/closing.hpp"

#include <algorithm>

#include "search/tuning.hpp"

namespace runabout {

Closing::Closing(const Roster& roster, const Experience& experience, Stream& random) : random_(random) {
  // Not all, or a parent would never go while it still has children.
  for (Move move = 0; move < roster.size(); ++move) {
    if (experience.profile(move).cascades && random.chance(tuning::closing)) waiting_.push_back(move);
  }
  // The gentlest first, so that the others still find something.
  std::ranges::stable_sort(waiting_, std::greater(), [&](Move move) {
    const Profile& step = experience.profile(move);
    return step.undone / std::max(step.effects, 1.0);
  });
}

std::optional<Move> Closing::next(const Position& position, const Situation& now, bool has_worked) {
  if (latest_ && has_worked && random_.chance(tuning::closing_again)) waiting_.push_back(*latest_);
  for (latest_.reset(); !latest_ && !waiting_.empty(); waiting_.pop_back()) {
    const Move move = waiting_.back();
    if (position.eligible(move) && random_.chance(tuning::closing_hope * now.chances[move])) latest_ = move;
  }
  return latest_;
}

}  // namespace runabout
