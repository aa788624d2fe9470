// The flags that a printed replay command must repeat.
#pragma once

#include "commands/commands.hpp"

namespace runabout {

/// Those of the invocation that say what to play against, quoted for a shell, each after a space. A secret in
/// one becomes an environment variable.
std::string flags_for_replay(const Invocation& invocation, const std::vector<std::string>& secrets);

}  // namespace runabout
