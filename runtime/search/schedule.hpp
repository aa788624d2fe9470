// Which trails a run plays, and in what order.
#pragma once

#include <functional>
#include <optional>

#include "search/shuffle.hpp"

namespace runabout {

/// Gives the next plan, or nothing once there are no more.
using PlanSource = std::function<std::optional<Plan>()>;

struct Schedule {
  PlanSource next;
  std::optional<std::uint64_t> size;  ///< Empty if it never ends, or is too long to count.
};

/// The canonical trail, then `count` shuffles or no end of them. A `base` makes their seeds its own.
Schedule shuffles(const Roster& roster, std::optional<std::uint64_t> count, const ShuffleOptions& options,
                  std::optional<std::int64_t> base);

Plan shuffled_plan(std::int64_t seed, const ShuffleOptions& options);

/// Throws an input error for several instances, or more than `limit` orders.
Schedule every_order(const Roster& roster, std::uint64_t limit);

Schedule exploration(std::int64_t seed);

Schedule listed(std::vector<Plan> plans);

/// `first` must end.
Schedule concatenated(Schedule first, Schedule second);

/// Every `count`-th plan, starting with number `index` (from 1).
Schedule shard_of(Schedule whole, std::uint64_t index, std::uint64_t count);

}  // namespace runabout
