// A journey's command as the script runs it.
#pragma once

#include "support/exchange.hpp"

namespace runabout {

struct ScriptCommand {
  std::string line;                   ///< For `sh`. It has variables in place of all that was filled in.
  Fields values;                      ///< The variables that the script sets, to masked texts.
  std::vector<std::string> settings;  ///< Those that the user sets: APP_DB for {db}.
};

ScriptCommand for_script(const CommandRun& command);

}  // namespace runabout
