// JSON text to and from `Value`. The only place that sees the JSON library.
#pragma once

#include <string>
#include <string_view>

#include "support/value.hpp"

namespace runabout {

inline constexpr std::size_t max_json_depth = 256;

/// Throws the input error "bad_json", with the line and column. A byte order mark is skipped.
Value parse_json(std::string_view text);

/// Bytes that are not UTF-8 become U+FFFD. With `indented_levels`, that many outer levels get a line per
/// item.
std::string to_json(const Value& value, int indented_levels = 0);

/// What an RFC 6901 pointer such as "/items/0/id" points at, or null if nothing.
const Value* at_pointer(const Value& root, std::string_view pointer);

}  // namespace runabout
