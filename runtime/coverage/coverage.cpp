#include "coverage/coverage.hpp"

#include <algorithm>

#include "support/hash.hpp"

namespace runabout {

Coverage::Coverage(const Roster& roster)
    : roster_(roster), steps_(roster.size()), last_trail_(roster.size()), seen_before_(roster.size()) {
  for (Move move = 0; move < roster.size(); ++move) {
    steps_[move].name = roster.title(move);
    steps_[move].required_share = roster.step(move).effect_share;
    if (roster.instances()[roster.instance_of(move)].journey->require_effect) {
      steps_[move].required_share = steps_[move].required_share.value_or(0);
    }
  }
}

void Coverage::add(const Trail& trail) {
  ++trails_;
  std::uint64_t ordering = 0;
  Bits so_far((roster_.size() + 63) / 64);
  for (const Execution& execution : trail.executions) {
    count(execution);
    ordering = mix(ordering, execution.move);
    Bits& before = seen_before_[execution.move];
    before.resize(so_far.size());
    std::ranges::transform(before, so_far, before.begin(), std::bit_or());
    so_far[execution.move / 64] |= std::uint64_t{1} << (execution.move % 64);
  }
  orderings_.insert(ordering);
}

void Coverage::count(const Execution& execution) {
  constexpr std::size_t most_reasons = 20;  // they may hold ids, and memory must stay flat
  StepCoverage& step = steps_[execution.move];
  if (step.executions++ == 0) first_seen_.push_back(execution.move);
  if (std::exchange(last_trail_[execution.move], trails_) != trails_) ++step.trails;
  for (const int status : execution.statuses) ++step.statuses[status];
  if (execution.no_effect.empty()) {
    ++step.effective;
  } else if (step.no_effect.size() < most_reasons || step.no_effect.contains(execution.no_effect)) {
    ++step.no_effect[execution.no_effect];
  } else {
    ++step.no_effect["other reasons"];
  }
}

std::vector<bool> Coverage::ancestors(Move move) const {
  std::vector<bool> reached(roster_.size());
  for (std::vector pending{move}; !pending.empty();) {
    const Move next = pending.back();
    pending.pop_back();
    for (const Move earlier : roster_.prerequisites(next)) {
      if (!reached[earlier]) pending.push_back(earlier);
      reached[earlier] = true;
    }
  }
  return reached;
}

CoverageSummary Coverage::summary() const {
  CoverageSummary summary{.trails = trails_, .orderings = {orderings_.begin(), orderings_.end()}};
  std::ranges::sort(summary.orderings);
  for (const StepCoverage& step : steps_) {
    if (step.executions > 0) continue;
    summary.never_ran.push_back(step.name);
    if (step.required_share) summary.required_never_ran.push_back(step.name);
  }
  for (const Move first : first_seen_) {
    summary.steps.push_back(steps_[first]);
    const std::vector<bool> earlier = ancestors(first);
    std::string& row = summary.pairs.emplace_back();
    for (const Move second : first_seen_) {
      Pair pair = seen_before_[second][first / 64] >> (first % 64) & 1 ? Pair::seen : Pair::unseen;
      if (earlier[second] && roster_.step(second).max <= 1) pair = Pair::excluded;
      row += first == second ? ' ' : static_cast<char>(pair);
    }
  }
  return summary;
}

}  // namespace runabout
