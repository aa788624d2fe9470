// URLs of the app under test.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/exchange.hpp"

namespace runabout {

struct UrlParts {
  std::string origin;  ///< "http://host:port", always with the port.
  std::string host;
  std::string port;
  std::string password;
};

/// Nothing unless it is an absolute http or https URL.
std::optional<UrlParts> parse_url(const std::string& url);

/// `reference` as a browser on the page `url` would read it, without its fragment. Nothing if it is
/// malformed.
std::optional<std::string> resolve_url(const std::string& url, std::string_view reference);

/// The path of an absolute URL, without the query.
std::string_view path_of(std::string_view url);

/// Puts each value, encoded, in place of one "{}". Throws an input error if their numbers differ.
std::string fill_path(std::string_view pattern, const std::vector<std::string>& values);

/// As in a query string or an URL-encoded form.
std::string encode_fields(const Fields& fields);

std::string with_query(std::string url, const Fields& query);

/// Where the app is.
class BaseUrl {
 public:
  /// Throws an input error unless it is an http or https URL.
  explicit BaseUrl(const std::string& url);

  const UrlParts& parts() const { return parts_; }
  bool shares_origin_with(const std::string& url) const;

  /// A path goes under the base URL. A whole URL must be on its origin, so that no login leaks.
  std::string url_for(std::string_view path) const;

 private:
  std::string prefix_;  // without a final slash
  UrlParts parts_;
};

}  // namespace runabout
