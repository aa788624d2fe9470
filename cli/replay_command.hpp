// The flags that a printed replay command must repeat.
#pragma once

#include "commands/commands.hpp"
#include "report/mask/secrets.hpp"
#include "run/result.hpp"

namespace runabout {

/// Ends each of the run's replay commands with those of the invocation that say what to play against. A
/// secret in one becomes an environment variable.
void add_replay_flags(RunResult& run, const Invocation& invocation, Secrets& secrets);

}  // namespace runabout
