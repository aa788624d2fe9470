// Lets a C or C++ source file stand for the plugin that it compiles into.
#pragma once

#include "support/files.hpp"

namespace runabout {

/// The plugin itself, unless it is a source file. That is compiled, or taken from the user's cache if neither
/// it nor anything that it includes has changed. The compiler writes straight to stderr.
Path shared_object_for(const Path& plugin);

}  // namespace runabout
