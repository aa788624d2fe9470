// Where the SDK that belongs to this program is.
#pragma once

#include "support/files.hpp"

namespace runabout {

/// The folder that holds runabout/runabout.h, found from the program's own place, so that an installation
/// can be moved. Throws an environment error.
Path sdk_include_folder();

/// The plugin that plays journey files, found in the same way.
Path journey_file_reader();

/// What CMake searches for the SDK's package.
Path sdk_prefix();

}  // namespace runabout
