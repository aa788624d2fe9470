#include "http/url.hpp"

#include <curl/curl.h>

#include <memory>

#include "support/error.hpp"
#include "support/percent.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

class CurlUrl {
 public:
  /// A second call resolves `url` against the first.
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

/// Encodes what no URL may hold, such as spaces and accents, and drops the fragment.
std::string tidy(std::string_view reference) {
  return percent_encode(reference.substr(0, reference.find('#')), "%/?:@!$&'()*+,;=[]");
}

bool is_absolute(std::string_view url) {
  const std::string start = lower_case(url.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

}  // namespace

std::optional<UrlParts> parse_url(const std::string& url) {
  CurlUrl parsed;
  if (!is_absolute(url) || url.find('\0') != std::string::npos || !parsed.set(url)) return std::nullopt;
  UrlParts parts{.host = lower_case(parsed.get(CURLUPART_HOST)),
                 .port = parsed.get(CURLUPART_PORT, CURLU_DEFAULT_PORT),
                 .password = parsed.get(CURLUPART_PASSWORD, CURLU_URLDECODE)};
  parts.origin = fmt::format("{}://{}:{}", parsed.get(CURLUPART_SCHEME), parts.host, parts.port);
  return parts;
}

std::optional<std::string> resolve_url(const std::string& url, std::string_view reference) {
  const std::string target = tidy(trim(reference));
  if (target.empty()) return url;
  CurlUrl resolved;
  if (!resolved.set(url) || !resolved.set(target)) return std::nullopt;
  return resolved.get(CURLUPART_URL);
}

std::string_view path_of(std::string_view url) {
  url = url.substr(0, url.find('?'));
  const auto slash = url.find('/', url.find("//") + 2);
  return slash == std::string_view::npos ? "/" : url.substr(slash);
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

std::string BaseUrl::url_for(std::string_view path) const {
  std::string target = tidy(path);
  if (!is_absolute(target)) return prefix_ + (target.starts_with('/') ? "" : "/") + target;
  if (shares_origin_with(target)) return target;
  throw input_error("bad_request", "{} is not on the app's origin, {}; request a path, or change --base-url",
                    target, parts_.origin);
}

}  // namespace runabout
