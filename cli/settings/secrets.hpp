// What runabout was given that no output may show.
#pragma once

#include "run/settings.hpp"

namespace runabout {

/// The passwords and secret parameters among the settings.
std::vector<std::string> secrets_in(const Settings& settings);

}  // namespace runabout
