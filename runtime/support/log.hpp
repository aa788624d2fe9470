// Lines for stderr. Results go to stdout, and never through here.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace runabout {

/// Says each note once.
void log_note(std::string_view line);
void log_warning(std::string_view line);

/// Every later line passes through `filter`, which masks it and clears the status line.
void filter_log(std::function<std::string(std::string_view)> filter);

}  // namespace runabout
