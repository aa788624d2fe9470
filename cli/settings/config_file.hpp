// Reads runabout.toml.
#pragma once

#include <map>

#include "settings/options.hpp"

namespace runabout {

struct ConfigFile {
  Path path;
  Source general;
  std::map<std::string, Source> by_journey;  ///< From `[journeys.NAME]`.
};

/// Throws an input error with the file, the line and the cause.
ConfigFile read_config_file(const Path& path);

}  // namespace runabout
