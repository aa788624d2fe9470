// One actor's cookies for one origin. A plain value with no clock of its own, unlike libcurl's jar: it can be
// saved with the baseline, and expires by the app's time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/exchange.hpp"

namespace runabout {

struct Cookie {
  std::string name;
  std::string value;
  std::string path;
  std::optional<std::int64_t> expires;  ///< Seconds since 1970.
};

struct CookieJar {
  std::vector<Cookie> cookies;

  /// Takes in the Set-Cookie headers of a response to `path`, by RFC 6265.
  void absorb(const Fields& headers, std::string_view path, std::int64_t now);

  /// What a request to `path` carries, the longest paths first.
  Fields for_path(std::string_view path, std::int64_t now) const;

  /// Whatever its path.
  const Cookie* find(std::string_view name, std::int64_t now) const;
};

}  // namespace runabout
