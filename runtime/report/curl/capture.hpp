// Finds again, in a fresh response, a token that a recorded response held.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/exchange.hpp"

namespace runabout {

/// Where a value stands, told by the text around it.
struct Capture {
  std::string_view file;  ///< "headers" or "body".
  std::string before;
  std::size_t which = 1;     ///< Of the times that `before` appears.
  std::string after;         ///< Empty for the end of the line.
  std::string_view decoder;  ///< A function of the script.
};

/// Nothing if the masked response does not hold that variable's placeholder.
std::optional<Capture> find_capture(const Response& masked, std::string_view variable);

}  // namespace runabout
