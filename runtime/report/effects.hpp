// Judges `require_effect`.
#pragma once

#include <string>
#include <vector>

#include "coverage/summary.hpp"

namespace runabout {

/// A sentence for each step that took effect less often than it must. Give it a whole run, never a shard.
std::vector<std::string> unmet_effects(const CoverageSummary& coverage);

/// Whether the step took effect less often than it must.
bool falls_short(const StepCoverage& step);

}  // namespace runabout
