#include "shrink/shrinker.hpp"

#include <array>

#include "shrink/passes.hpp"

namespace runabout {

Shrunk unshrunk(const Outcome& failing) { return {failing.trail.as_played(Purpose::probe), failing}; }

void shrink(Shrunk& best, const Roster& roster, const Replay& replay, const ShrinkOptions& options) {
  // These guess at large cuts, and are worth their replays only while the trail is still as it was found.
  static constexpr std::array opening_passes{drop_idle, drop_detours, keep_ending, drop_steps, drop_chunks};
  static constexpr std::array passes{drop_singles, drop_detours, lower_all,   shorten_lists,
                                     lower_each,   drop_pairs,   drop_and_aim};

  Gate gate(best, roster, replay, options);
  for (const auto pass : opening_passes) pass(gate);
  for (bool helped = true; helped && !gate.is_spent();) {
    helped = false;
    for (const auto pass : passes) helped |= pass(gate);
  }
  best.was_tried = true;
  best.contradicted = gate.is_contradicted();
}

}  // namespace runabout
