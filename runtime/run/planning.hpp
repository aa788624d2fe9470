// From the settings to the trails that a search plays.
#pragma once

#include "run/settings.hpp"
#include "search/schedule.hpp"

namespace runabout {

/// The regression trails of these journeys, then those of the mode; this shard's part of them.
Schedule schedule_for(const SearchSettings& search, const Roster& roster);

std::uint64_t execution_budget(const SearchSettings& search);

/// The file that this shard's plan of that number came from, if it did.
std::string source_of(const SearchSettings& search, const Roster& roster, std::uint64_t number);

/// The base of --randomize, if this search uses it.
std::optional<std::int64_t> search_seed(const SearchSettings& search);

}  // namespace runabout
