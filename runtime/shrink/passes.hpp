// The named ways of making a trail simpler. Each gives whether it did.
#pragma once

#include "shrink/gate.hpp"

namespace runabout {

// Length

/// All at once, the executions that had no effect or changed nothing that an invariant reads.
bool drop_idle(Gate& gate);

/// Stretches after which the databases were as they had been before.
bool drop_detours(Gate& gate);

/// Keeps only the last few executions, and what they come after.
bool keep_ending(Gate& gate);

/// All runs of one step, or of one instance.
bool drop_steps(Gate& gate);

bool drop_chunks(Gate& gate);
bool drop_singles(Gate& gate);

/// An execution together with the one that it comes after, which it may undo.
bool drop_pairs(Gate& gate);

/// One execution, while aiming the later "k-th row" draws at the rows that are left.
bool drop_and_aim(Gate& gate);

// Values

/// Every value at once: to its simplest, or else to its rank among those of its range.
bool lower_all(Gate& gate);

/// One item of a drawn list or text.
bool shorten_lists(Gate& gate);

/// Equal values together, and then each by itself.
bool lower_each(Gate& gate);

}  // namespace runabout
