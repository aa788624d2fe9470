// Seeded shuffles. The rules are those of the PHP package, and must never change.
#pragma once

#include <memory>

#include "search/chooser.hpp"

namespace runabout {

struct ShuffleOptions {
  std::int64_t repeat_bias = 1;  ///< Multiplies the weight of repeatable steps.
  std::int64_t min_length = 0;
};

/// Throws an input error if the shares do not fit in 63 bits, or the trail in its limit.
std::unique_ptr<Chooser> shuffle_chooser(const Roster& roster, std::int64_t seed,
                                         const ShuffleOptions& options);

}  // namespace runabout
