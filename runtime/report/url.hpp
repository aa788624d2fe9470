#pragma once

#include <string_view>

namespace runabout {

/// The scheme, host and port: all before the path. Empty for a relative URL.
inline std::string_view origin_of(std::string_view url) {
  const std::size_t scheme_end = url.find("://");
  if (scheme_end == std::string_view::npos) return {};
  return url.substr(0, url.find_first_of("/?#", scheme_end + 3));
}

/// The path and query.
inline std::string_view target_of(std::string_view url) { return url.substr(origin_of(url).size()); }

}  // namespace runabout
