#include "http/cookies.hpp"

#include <algorithm>
#include <cstdlib>

#include "http/date.hpp"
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

std::optional<std::int64_t> parse_max_age(const std::string& text) {
  constexpr long long century = 100LL * 366 * 86400;
  const std::string_view digits = std::string_view(text).substr(text.starts_with('-') ? 1 : 0);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
  return std::clamp(std::strtoll(text.c_str(), nullptr, 10), -century, century);
}

/// The last attribute of a name counts, unless it is a date or an age that cannot be read.
std::optional<Cookie> parse_cookie(std::string_view line, std::string_view request_path, std::int64_t now) {
  const std::vector<std::string_view> pieces = split(line, ';');
  auto [name, value] = name_and_value(pieces.front());
  if (name.empty() || pieces.front().find('=') == std::string_view::npos) return std::nullopt;

  Cookie cookie{std::move(name), std::move(value), default_path(request_path)};
  std::optional<std::int64_t> max_age;
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    const auto [key, text] = name_and_value(pieces[i]);
    if (equal_ignoring_case(key, "path"))
      cookie.path = text.starts_with('/') ? text : default_path(request_path);
    if (equal_ignoring_case(key, "expires") && parse_http_date(text)) cookie.expires = parse_http_date(text);
    if (equal_ignoring_case(key, "max-age") && parse_max_age(text)) max_age = parse_max_age(text);
  }
  if (max_age) cookie.expires = now + *max_age;
  return cookie;
}

bool is_live(const Cookie& cookie, std::int64_t now) { return !cookie.expires || *cookie.expires > now; }

bool covers(const Cookie& cookie, std::string_view path) {
  return path.starts_with(cookie.path) &&
         (path.size() == cookie.path.size() || cookie.path.ends_with('/') || path[cookie.path.size()] == '/');
}

}  // namespace

void CookieJar::absorb(const Fields& headers, std::string_view path, std::int64_t now) {
  for (const Field& header : headers) {
    if (!equal_ignoring_case(header.name, "set-cookie")) continue;
    const std::optional<Cookie> cookie = parse_cookie(header.value, path, now);
    if (!cookie) continue;
    // One that replaces another keeps its place among those of the same length of path.
    const auto place = std::ranges::find_if(cookies, [&](const Cookie& other) {
      return other.path.size() < cookie->path.size() ||
             (other.path == cookie->path && other.name == cookie->name);
    });
    if (place != cookies.end() && place->path == cookie->path) {
      *place = *cookie;
    } else {
      cookies.insert(place, *cookie);
    }
    std::erase_if(cookies,
                  [&](const Cookie& each) { return each.name == cookie->name && !is_live(each, now); });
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
