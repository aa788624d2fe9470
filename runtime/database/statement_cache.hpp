#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace runabout {

/// Past this many, a connection forgets all its statements. Those that recur are soon back.
inline constexpr std::size_t most_cached_statements = 1024;

struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

/// Prepared statements by their text, found without copying it.
template <typename Statement>
using StatementCache = std::unordered_map<std::string, Statement, TextHash, std::equal_to<>>;

}  // namespace runabout
