// Reads the command line.
#pragma once

#include <optional>

#include "commands/commands.hpp"

namespace runabout {

/// Nothing if it has only printed the help or the version. A mistake is kept in the invocation rather than
/// thrown, so that the reports which were asked for still get written.
std::optional<Invocation> read_arguments(int count, const char* const* arguments);

}  // namespace runabout
