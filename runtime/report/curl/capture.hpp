// Finds again, in a fresh response, a value that a recorded response held.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/exchange.hpp"

namespace runabout {

/// The body of a response, or the values of the headers of one name, a line each.
struct ResponsePart {
  std::string header;  ///< In lower case. Empty for the body.
  std::string text;
  std::string_view decoder;  ///< The function of the script that undoes its escapes, if it has any.
};

/// The headers come first. A body that is not text is left out.
std::vector<ResponsePart> parts_of(const Response& response);

/// The end of `text`, as far back as it is likely to be the same next time.
std::string_view lead_of(std::string_view text);

/// The arguments with which the script's `extract` reads what stands from `begin` to `end` of that part of
/// the response of that number.
std::string extract_arguments(std::size_t number, const ResponsePart& part, std::size_t begin,
                              std::size_t end);

}  // namespace runabout
