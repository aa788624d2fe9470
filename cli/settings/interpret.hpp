// From layered text to the one `Settings` value.
#pragma once

#include "run/settings.hpp"
#include "settings/sources.hpp"

namespace runabout {

/// All but the plugin and the search. Throws an input error.
Settings settings_from(const Sources& sources);

/// Picks the one mode, and names on stderr each setting that loses to it.
SearchSettings search_from(const Sources& sources);

}  // namespace runabout
