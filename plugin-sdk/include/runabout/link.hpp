// A link or a Location, which only means something together with its page.
#pragma once

#include <runabout/value.hpp>

namespace runabout::inline sdk {

/// Text as the app wrote it. If it came from a `Location` or an `href`, requesting it leads where a browser
/// would go.
class Link : public std::string {
 public:
  Link(const char* text = "") : std::string(text) {}
  Link(std::string text) : std::string(std::move(text)) {}

  /// The whole URL, which is what to remember for a later step. Fails the step unless it is http or https.
  std::string url(Place place = Place()) const {
    const Value whole = resolved();
    if (whole.is_null()) detail::fail("\"" + *this + "\" is no link to a web page", place);
    return whole.text();
  }

 private:
  friend class Path;
  friend class Response;

  [[gnu::noinline]] Value resolved() const {
    return detail::fetch(&runabout_host::resolve_url, detail::lend(base_), detail::lend(*this));
  }

  std::string base_;  // what it is relative to; empty if it is just text
  std::string page_;  // the URL of the page, if it is on one
};

}  // namespace runabout::inline sdk
