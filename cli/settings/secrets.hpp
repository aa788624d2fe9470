// What runabout was given that no output may show.
#pragma once

#include "run/settings.hpp"
#include "settings/options.hpp"

namespace runabout {

/// The passwords and secret parameters among the settings.
std::vector<std::string> secrets_in(const Settings& settings);

/// The texts in which to look for more, each with the name that may give it away. A source's come with the
/// variables that it uses.
Fields texts_of(const Source& source);
Fields texts_of_environment();

}  // namespace runabout
