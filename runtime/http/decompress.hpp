// Undoes a response's Content-Encoding. libcurl would fail on one that it does not know, such as the "UTF-8"
// that some apps put there, where a browser takes the body as it is.
#pragma once

#include "support/exchange.hpp"

namespace runabout {

inline constexpr const char* accepted_encodings = "gzip, deflate, br, zstd";

/// False if the body is corrupt. Stops once it has grown past `limit`.
bool decompress(Response& response, std::size_t limit);

}  // namespace runabout
