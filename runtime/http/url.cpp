#include "http/url.hpp"

#include <curl/curl.h>

#include <cctype>
#include <memory>

#include "support/error.hpp"
#include "support/host.hpp"
#include "support/percent.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

class CurlUrl {
 public:
  bool set(const std::string& url) {
    return curl_url_set(handle_.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK;
  }

  std::string get(CURLUPart part, unsigned flags = 0) const {
    char* text = nullptr;
    if (curl_url_get(handle_.get(), part, &text, flags) != CURLUE_OK) return {};
    const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
    return text;
  }

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle_{curl_url(), curl_url_cleanup};
};

/// The components of RFC 3986, each with its delimiter, so that an empty one is an absent one.
struct Reference {
  explicit Reference(std::string_view text) {
    const auto take = [&](std::size_t size) {
      const std::string_view taken = text.substr(0, size);
      text.remove_prefix(taken.size());
      return std::string(taken);
    };
    const auto colon = lower_case(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.");
    if (colon != std::string::npos && text[colon] == ':' &&
        std::isalpha(static_cast<unsigned char>(text[0])) != 0)
      scheme = lower_case(take(colon + 1));
    if (text.starts_with("//")) authority = take(text.find_first_of("/?", 2));
    path = take(text.find('?'));
    query = text;
  }

  std::string scheme;
  std::string authority;
  std::string path;
  std::string query;
};

/// `path` is empty or starts with a slash.
std::string without_dot_segments(std::string_view path) {
  const std::vector<std::string_view> segments = split(path, '/');
  std::vector<std::string> kept;
  for (std::size_t i = 1; i < segments.size(); ++i) {
    if (segments[i] == ".." && !kept.empty()) kept.pop_back();
    if (segments[i] != "." && segments[i] != "..") {
      kept.emplace_back(segments[i]);
    } else if (i + 1 == segments.size()) {
      kept.emplace_back();
    }
  }
  return '/' + join(kept, "/");
}

bool is_absolute(std::string_view url) {
  const std::string start = lower_case(url.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

}  // namespace

std::string tidy_url(std::string_view reference) {
  return percent_encode(reference.substr(0, reference.find('#')), "%/?:@!$&'()*+,;=[]");
}

std::optional<UrlParts> parse_url(const std::string& url) {
  CurlUrl parsed;
  if (!is_absolute(url) || url.find('\0') != std::string::npos || !parsed.set(url)) return std::nullopt;
  UrlParts parts{.host = lower_case(parsed.get(CURLUPART_HOST)),
                 .port = parsed.get(CURLUPART_PORT, CURLU_DEFAULT_PORT),
                 .password = parsed.get(CURLUPART_PASSWORD, CURLU_URLDECODE)};
  parts.scheme = parsed.get(CURLUPART_SCHEME);
  parts.has_default_port = parsed.get(CURLUPART_PORT, CURLU_NO_DEFAULT_PORT).empty();
  parts.origin = parts.scheme + "://" + parts.host + (parts.has_default_port ? "" : ':' + parts.port);
  return parts;
}

std::optional<std::string> resolve_url(const std::string& url, std::string_view reference) {
  // libcurl 7.88 resolves some references wrongly, such as "./?a".
  std::string written(trim(reference));
  std::erase_if(written, [](char c) { return c == '\t' || c == '\r' || c == '\n'; });
  const Reference base(url);
  Reference target(tidy_url(written));
  if (target.scheme.empty()) target.scheme = base.scheme;
  if (target.authority.empty()) {
    if (target.scheme != base.scheme) return std::nullopt;
    target.authority = base.authority;
    if (target.path.empty()) {
      target.path = base.path;
      if (target.query.empty()) target.query = base.query;
    } else if (!target.path.starts_with('/')) {
      target.path.insert(0, base.path.empty() ? "/" : base.path.substr(0, base.path.rfind('/') + 1));
    }
  }
  std::string resolved = target.scheme + target.authority + without_dot_segments(target.path) + target.query;
  return parse_url(resolved) ? std::optional(std::move(resolved)) : std::nullopt;
}

std::string_view target_in(std::string_view url) {
  return url.substr(std::min(url.find_first_of("/?", url.find("//") + 2), url.size()));
}

std::string_view path_of(std::string_view url) {
  const std::string_view target = target_in(url);
  return target.starts_with('/') ? target.substr(0, target.find('?')) : "/";
}

std::string fill_path(std::string_view pattern, const std::vector<std::string>& values) {
  std::string path;
  std::string_view rest = pattern;
  std::size_t holes = 0;
  for (auto hole = rest.find("{}"); hole != std::string_view::npos; hole = rest.find("{}"), ++holes) {
    path += rest.substr(0, hole);
    rest.remove_prefix(hole + 2);
    if (holes >= values.size()) continue;
    const std::string& value = values[holes];
    path += value == "." || value == ".." ? replace_all(value, ".", "%2E") : percent_encode(value);
  }
  if (holes != values.size()) {
    throw input_error("bad_request", R"(the path "{}" has {} "{{}}" but {}; give one value for each)",
                      pattern, holes, counted(values.size(), "value"));
  }
  return path.append(rest);
}

std::string encode_fields(const Fields& fields) {
  std::string encoded;
  for (const Field& field : fields) {
    if (&field != fields.data()) encoded += '&';
    encoded.append(percent_encode(field.name)).append("=").append(percent_encode(field.value));
  }
  return encoded;
}

std::string with_query(std::string url, const Fields& query) {
  if (!query.empty()) url.append(url.find('?') == std::string::npos ? "?" : "&").append(encode_fields(query));
  return url;
}

BaseUrl::BaseUrl(const std::string& url) : prefix_(url.substr(0, url.find_last_not_of('/') + 1)) {
  const std::optional<UrlParts> parts = parse_url(url);
  if (!parts || url.find_first_of("?#") != std::string::npos) {
    throw input_error("usage", R"(the base URL "{}" must look like http://127.0.0.1:8000, with no query)",
                      url);
  }
  parts_ = *parts;
}

bool BaseUrl::shares_origin_with(const std::string& url) const {
  const std::optional<UrlParts> other = parse_url(url);
  return other && other->origin == parts_.origin;
}

bool BaseUrl::has_alias(const std::string& url) const {
  const std::optional<UrlParts> other = parse_url(url);
  if (!other || other->host == parts_.host) return false;
  return other->has_default_port ? is_this_machine(other->host) : other->port == parts_.port;
}

std::string BaseUrl::url_for(std::string_view path) const {
  std::string target = tidy_url(path);
  if (!is_absolute(target)) return prefix_ + (target.starts_with('/') ? "" : "/") + target;
  if (shares_origin_with(target)) return target;
  throw input_error("bad_request", "{} is not on the app's origin, {}; request a path, or change --base-url",
                    target, parts_.origin);
}

}  // namespace runabout
