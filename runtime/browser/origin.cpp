#include "browser/origin.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace runabout {
namespace {

constexpr std::size_t most_sections = 1000;

/// "/app/posts" for "/app/posts/1" under the base path "/app"; empty for a path that is not under it.
std::string_view section_of(std::string_view path, std::string_view base) {
  constexpr std::string_view ends = "/?#\"'<> \t\r\n\\";
  if (!path.starts_with(base)) return {};
  if (path.size() > base.size() && ends.find(path[base.size()]) == std::string_view::npos) return {};
  return path.substr(
      0, path.find_first_of(ends, base.size() + (path.substr(base.size()).starts_with('/') ? 1 : 0)));
}

}  // namespace

std::string url_for(const Browser& browser, std::string_view path) {
  const BaseUrl& base = browser.host.base_url();
  const std::vector<std::string>& given = browser.state.given_sections;
  const bool has_base = std::ranges::find(given, section_of(path, base.path())) != given.end();
  return has_base ? base.root() + tidy_url(path) : base.url_for(path);
}

void note_paths(const Browser& browser, const Response& response) {
  const std::string_view base = browser.host.base_url().path();
  if (base.empty()) return;
  std::vector<std::string>& given = browser.state.given_sections;
  const auto scan = [&](std::string_view text) {
    for (auto at = text.find(base); at != std::string_view::npos; at = text.find(base, at + 1)) {
      if (at > 0 && std::string_view("\"'=<").find(text[at - 1]) == std::string_view::npos) continue;
      const std::string_view section = section_of(text.substr(at, 256), base);
      if (!section.empty() && given.size() < most_sections &&
          std::ranges::find(given, section) == given.end())
        given.emplace_back(section);
    }
  };
  for (const Field& header : response.headers) {
    if (!equal_ignoring_case(header.name, "Set-Cookie")) scan(header.value);
  }
  scan(response.body);
}

void add_browser_headers(Request& request, const std::string& page_url, bool navigates) {
  const auto offer = [&](const char* name, const std::string& value) {
    if (!find_header(request.headers, name)) request.headers.push_back({name, value});
  };
  if (navigates) offer("Accept", "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8");
  if (page_url.empty()) return;
  const std::optional<UrlParts> page = parse_url(page_url);
  if (!page) return;
  // The app compares these with the name that it is asked by.
  const std::string* host = find_header(request.headers, "Host");
  const std::string origin = host ? page->scheme + "://" + *host : page->origin;
  if (request.method != "GET" && request.method != "HEAD") offer("Origin", origin);
  offer("Referer", origin + std::string(target_in(page_url)));
}

std::optional<Problem> misdirection_of(const BaseUrl& base, const Exchange& exchange,
                                       const RequestSpec& spec) {
  const Request& request = exchange.request;
  const Response& response = exchange.response;
  const std::string* location = response.redirect();
  const std::optional<std::string> next = location ? resolve_url(request.url, *location) : std::nullopt;
  if (!next || base.shares_origin_with(*next)) return std::nullopt;
  const Problem problem = Problem::from(input_error(
      "bad_request",
      "{} redirects to {}, which is not on the base URL's origin. If that is the app's address, give "
      "--base-url {}, "
      "with {{port}} for a port that runabout picks; or else set the app's own URL to the base URL.",
      request.url, *next, parse_url(*next).value_or(UrlParts()).origin));
  const bool is_alias = base.has_alias(*next);
  const bool follows_a_write = !request.is_safe() && (response.status == 302 || response.status == 303);
  if (is_alias && !follows_a_write && target_in(*next) == target_in(request.url)) problem.raise();
  const bool seeks_a_form = spec.navigates && spec.preparatory;
  return spec.follow_redirects && (is_alias || seeks_a_form) ? std::optional(problem) : std::nullopt;
}

}  // namespace runabout
