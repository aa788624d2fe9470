// A journey's command as the reports tell it.
#pragma once

#include "support/exchange.hpp"

namespace runabout {

/// With its values in place. The placeholders stay, since what they stood for was one lane's alone.
std::string shown_line(const CommandRun& command);

/// "exit 0", or "stopped".
std::string ending_of(const CommandRun& command);

/// For each value, the word before it: "id" for `--id {}`.
std::vector<std::string> value_names(const CommandRun& command);

}  // namespace runabout
