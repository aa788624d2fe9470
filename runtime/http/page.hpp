// An HTML page, parsed as a browser would.
#pragma once

#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "support/exchange.hpp"

struct GumboInternalNode;

namespace runabout {

inline constexpr std::size_t max_page_bytes = std::size_t{8} << 20;

/// What a browser would submit if nothing were touched.
struct Form {
  std::string method;  ///< "GET" or "POST".
  std::string action;  ///< As written.
  bool multipart = false;
  Fields fields;

  /// What can be checked or pressed.
  Fields options;

  /// A checkbox's hidden twin, which goes out when it is unchecked.
  Fields twins;
};

class Page {
 public:
  /// Throws an input error past `max_page_bytes`.
  explicit Page(std::string html);

  const std::string& html() const { return html_; }

  /// That attribute of each match that has it; with no attribute, its text with white space folded.
  std::vector<std::string> select(std::string_view selector, const std::string& attribute) const;

  /// The forms that the selector matches, or that hold something that it matches.
  std::vector<Form> forms(std::string_view selector) const;

 private:
  using Node = GumboInternalNode;

  const Node* owner_of(const Node& element) const;
  Form read_form(const Node& form) const;

  std::string html_;                           // the tree points into it
  std::pmr::monotonic_buffer_resource arena_;  // holds the tree: gumbo's own freeing overflows on deep pages
  std::vector<const Node*> elements_;          // in document order
  std::vector<const Node*> forms_;
};

}  // namespace runabout
