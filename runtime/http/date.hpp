#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace runabout {

/// Seconds since 1970, by the rules of RFC 6265 for a cookie's date, which also cover HTTP's own formats.
std::optional<std::int64_t> parse_http_date(std::string_view text);

}  // namespace runabout
