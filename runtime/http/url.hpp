// URLs of the app under test.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/exchange.hpp"

namespace runabout {

struct UrlParts {
  std::string origin;  ///< As a browser writes it: "http://host:port", without a default port.
  std::string host;
  std::string port;
  std::string password;
  std::string scheme;
  bool has_default_port = false;
};

/// Nothing unless it is an absolute http or https URL.
std::optional<UrlParts> parse_url(const std::string& url);

/// Encodes what no URL may hold, such as spaces and accents, and drops the fragment.
std::string tidy_url(std::string_view reference);

/// `reference` on the page `url`, by RFC 3986, without its fragment. Nothing unless that gives an http or
/// https URL.
std::optional<std::string> resolve_url(const std::string& url, std::string_view reference);

/// The path and query of an absolute URL.
std::string_view target_in(std::string_view url);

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

  /// Its path, without a final slash, and all before that.
  std::string_view path() const { return target_in(prefix_); }
  std::string root() const { return prefix_.substr(0, prefix_.size() - path().size()); }

  bool shares_origin_with(const std::string& url) const;

  /// Whether `url` seems to be the app under another name: another host with the app's port, or this machine
  /// with none.
  bool has_alias(const std::string& url) const;

  /// A path goes under the base URL. A whole URL must be on its origin, so that no login leaks.
  std::string url_for(std::string_view path) const;

 private:
  std::string prefix_;  // without a final slash
  UrlParts parts_;
};

}  // namespace runabout
