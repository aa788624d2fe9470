#include "http/cookies.hpp"

#include <curl/curl.h>

#include <algorithm>

#include "support/text.hpp"

namespace runabout {
namespace {

Field name_and_value(std::string_view text) {
  const auto equals = text.find('=');
  return {std::string(trim(text.substr(0, equals))),
          equals == std::string_view::npos ? "" : std::string(trim(text.substr(equals + 1)))};
}

std::string default_path(std::string_view request_path) {
  const auto slash = request_path.rfind('/');
  return slash == 0 || slash == std::string_view::npos ? "/" : std::string(request_path.substr(0, slash));
}

std::optional<Cookie> parse_cookie(std::string_view line, std::string_view request_path, std::int64_t now) {
  constexpr std::int64_t century = std::int64_t{100} * 366 * 86400;
  const std::vector<std::string_view> pieces = split(line, ';');
  auto [name, value] = name_and_value(pieces.front());
  if (name.empty() || pieces.front().find('=') == std::string_view::npos) return std::nullopt;

  Cookie cookie{std::move(name), std::move(value), default_path(request_path)};
  std::optional<std::int64_t> max_age;
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    const Field attribute = name_and_value(pieces[i]);
    if (equal_ignoring_case(attribute.name, "path") && attribute.value.starts_with('/'))
      cookie.path = attribute.value;
    if (equal_ignoring_case(attribute.name, "expires")) cookie.expires = parse_http_date(attribute.value);
    if (equal_ignoring_case(attribute.name, "max-age")) max_age = parse_integer(attribute.value);
  }
  if (max_age) cookie.expires = now + std::clamp(*max_age, -century, century);
  return cookie;
}

bool is_live(const Cookie& cookie, std::int64_t now) { return !cookie.expires || *cookie.expires > now; }

bool covers(const Cookie& cookie, std::string_view path) {
  return path.starts_with(cookie.path) &&
         (path.size() == cookie.path.size() || cookie.path.ends_with('/') || path[cookie.path.size()] == '/');
}

}  // namespace

std::optional<std::int64_t> parse_http_date(const std::string& text) {
  const std::time_t time = curl_getdate(text.c_str(), nullptr);
  return time == -1 ? std::nullopt : std::optional<std::int64_t>(time);
}

void CookieJar::absorb(const Fields& headers, std::string_view path, std::int64_t now) {
  for (const Field& header : headers) {
    if (!equal_ignoring_case(header.name, "set-cookie")) continue;
    const std::optional<Cookie> cookie = parse_cookie(header.value, path, now);
    if (!cookie) continue;
    std::erase_if(cookies,
                  [&](const Cookie& old) { return old.name == cookie->name && old.path == cookie->path; });
    if (!is_live(*cookie, now)) continue;
    const auto shorter = std::ranges::find_if(
        cookies, [&](const Cookie& other) { return other.path.size() < cookie->path.size(); });
    cookies.insert(shorter, *cookie);
  }
}

Fields CookieJar::for_path(std::string_view path, std::int64_t now) const {
  Fields sent;
  for (const Cookie& cookie : cookies) {
    if (is_live(cookie, now) && covers(cookie, path)) sent.push_back({cookie.name, cookie.value});
  }
  return sent;
}

const Cookie* CookieJar::find(std::string_view name, std::int64_t now) const {
  const auto found = std::ranges::find_if(
      cookies, [&](const Cookie& cookie) { return cookie.name == name && is_live(cookie, now); });
  return found == cookies.end() ? nullptr : &*found;
}

}  // namespace runabout
