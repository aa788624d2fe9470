// Percent-encoding, for the parts of URLs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace runabout {

/// Encodes all but the characters that RFC 3986 leaves unreserved, and those in `keep`.
std::string percent_encode(std::string_view text, std::string_view keep = {});

/// Nothing if an escape is malformed or stands for NUL, which client libraries would cut the text at.
std::optional<std::string> percent_decode(std::string_view text);

}  // namespace runabout
