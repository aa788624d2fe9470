// The choosers that follow a given order.
#pragma once

#include <memory>

#include "search/chooser.hpp"

namespace runabout {

/// Each step once, in declared order, with the instances taking turns.
std::unique_ptr<Chooser> canonical_chooser(const Roster& roster);

/// Each step of `order` once; abandons it at a required step that cannot run.
std::unique_ptr<Chooser> permutation_chooser(std::vector<PlannedExecution> order);

/// Exactly those executions, which must outlive the chooser.
std::unique_ptr<Chooser> replay_chooser(const std::vector<PlannedExecution>& executions);

}  // namespace runabout
