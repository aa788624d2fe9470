// Gives rows with random keys the same order on every replay: that in which they were made.
#pragma once

#include <span>

#include "state/delta.hpp"

namespace runabout {

/// Whether the order of the query's rows can depend on such keys, and so is worth a look at the changes.
bool may_have_random_order(const Rows& found);

/// Sorts the rows of that query by when their keys were made: in the set-up, or in `changes`. Older rows come
/// first. An order that the query fixes by other columns stays. Gives whether the order was random.
bool sort_by_creation(Rows& found, std::string_view sql, std::span<const std::string> made_in_set_up,
                      std::span<const Delta> changes);

}  // namespace runabout
