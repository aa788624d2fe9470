// Keeping to the app's origin, and telling the app that a request comes from it.
#pragma once

#include "browser/browser.hpp"
#include "browser/request_spec.hpp"

namespace runabout {

/// The URL for a journey's path: under the base URL, unless the app has given paths that start like it.
std::string url_for(const Browser& browser, std::string_view path);

/// Notes how the paths in the response start, for `url_for`.
void note_paths(const Browser& browser, const Response& response);

/// Adds the Accept, Origin and Referer that a browser would, unless the request has its own. It is sent from
/// the page at `page_url`, if that is not empty.
void add_browser_headers(Request& request, const std::string& page_url, bool navigates);

/// For a redirect that was to be followed but leads to another name of the app, or, on the way to a form, off
/// its origin. Throws the error at once if the app only asks for the same request under another name.
std::optional<Problem> misdirection_of(const BaseUrl& base, const Exchange& exchange,
                                       const RequestSpec& spec);

}  // namespace runabout
