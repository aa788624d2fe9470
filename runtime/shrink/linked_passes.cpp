// The passes that make two changes at once, for trails that no single change can shorten.
#include <algorithm>
#include <map>

#include "shrink/passes.hpp"

namespace runabout {
namespace {

/// Each costs a replay, and most trails that get this far are already the shortest.
constexpr std::size_t most_candidates = 40;
constexpr std::int64_t most_aims = 5;

Candidate erased(Candidate candidate, std::size_t position) {
  candidate.erase(candidate.begin() + static_cast<std::ptrdiff_t>(position));
  return candidate;
}

/// The draws of an execution that could be choosing the k-th row of something.
std::vector<std::size_t> index_draws(const Execution& execution) {
  std::vector<std::size_t> found;
  for (std::size_t d = 0; !execution.used_engine && d < execution.draws.size(); ++d) {
    const Draw& draw = execution.draws[d];
    if (draw.kind == DrawKind::pick || (draw.low == 0 && draw.high <= 64)) found.push_back(d);
  }
  return found;
}

/// Adds `candidate`, which ends in the execution `last`, once for each of `rows` that it could aim at.
void add_aimed(std::vector<Candidate>& candidates, const Candidate& candidate, const Execution& last,
               std::int64_t rows) {
  for (const std::size_t d : index_draws(last)) {
    for (std::int64_t aim = 0; rows > 1 && aim < std::min(rows, most_aims); ++aim) {
      candidates.emplace_back(candidate).back().values->at(d) = aim;
    }
  }
}

bool try_each(Gate& gate, const std::vector<Candidate>& candidates) {
  return gate.first_of(candidates.size(), [&](std::size_t n) { return candidates[n]; }).has_value();
}

}  // namespace

bool drop_pairs(Gate& gate) {
  const std::vector<Execution>& executions = gate.executions();
  std::vector<Candidate> candidates;
  std::map<Move, std::vector<std::size_t>> runs;
  for (std::size_t i = 0; i < executions.size() && candidates.size() < most_candidates; ++i) {
    const Move move = executions[i].move;
    for (const Move earlier : gate.roster().prerequisites(move)) {
      const std::vector<std::size_t>& before = runs[earlier];
      if (!before.empty()) candidates.push_back(erased(erased(gate.candidate(), i), before.back()));

      // An earlier run of the failing step may have used up any of them.
      if (move != executions.back().move || i + 1 == executions.size() || std::ssize(before) > most_aims)
        continue;
      const auto rows = std::ranges::count(executions, earlier, &Execution::move) - 1;
      for (const std::size_t used : before)
        add_aimed(candidates, erased(erased(gate.candidate(), i), used), executions.back(), rows);
    }
    runs[move].push_back(i);
  }
  return try_each(gate, candidates);
}

bool drop_and_aim(Gate& gate) {
  const std::vector<Execution>& executions = gate.executions();
  std::map<Move, std::int64_t> runs;
  for (const Execution& execution : executions) ++runs[execution.move];

  std::vector<Candidate> candidates;
  for (std::size_t dropped = 0; dropped + 1 < executions.size() && candidates.size() < most_candidates;
       ++dropped) {
    // Only dropping one of several runs of a step leaves other rows to aim at.
    const std::int64_t others = runs[executions[dropped].move] - 1;
    if (others == 0) continue;
    Candidate all_lower = gate.candidate();
    for (std::size_t i = dropped + 1; i < executions.size(); ++i) {
      for (const std::size_t d : index_draws(executions[i]))
        all_lower[i].values->at(d) -= executions[i].draws[d].value > 0 ? 1 : 0;
    }
    candidates.push_back(erased(all_lower, dropped));
    add_aimed(candidates, erased(gate.candidate(), dropped), executions.back(), others);
  }
  return try_each(gate, candidates);
}

}  // namespace runabout
