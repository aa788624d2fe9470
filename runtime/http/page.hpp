// An HTML page, parsed as a browser would.
#pragma once

#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "http/charset.hpp"
#include "http/form.hpp"

namespace runabout {

inline constexpr std::size_t max_page_bytes = std::size_t{8} << 20;

class Page {
 public:
  /// Reads UTF-8. Throws an input error past `max_page_bytes`.
  explicit Page(std::string html);

  const std::string& html() const { return html_; }

  /// That attribute of each match that has it; with no attribute, its text with white space folded.
  std::vector<std::string> select(std::string_view selector, const std::string& attribute) const;

  /// Its title and what it shows, with a space between elements.
  std::string visible_text() const;

  /// The forms that the selector matches, or that hold something that it matches. If that is a button, it is
  /// pressed.
  std::vector<Form> forms(std::string_view selector) const;

  std::optional<Charset> meta_charset() const;

 private:
  using Node = GumboInternalNode;

  const Node* owner_of(const Node& element) const;

  std::string html_;                           // the tree points into it
  std::pmr::monotonic_buffer_resource arena_;  // holds the tree: gumbo's own freeing overflows on deep pages
  std::vector<const Node*> elements_;          // in document order
  std::vector<const Node*> forms_;
  std::vector<const Node*> controls_;
};

bool is_html(const Fields& headers);

/// By a byte order mark, else the Content-Type, else a <meta>, else a guess. UTF-8 for what is not text.
Charset charset_of(std::string_view body, const Fields& headers);

/// The body in UTF-8.
std::string text_of(const Response& response);

}  // namespace runabout
