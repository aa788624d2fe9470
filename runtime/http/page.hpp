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

struct Control {
  enum class Kind { field, hidden, box, button };

  Kind kind;
  std::string name;
  std::string value;
  bool is_sent = true;  ///< A box if it is checked, and a button if it is pressed.

  // A button's own, if it has them.
  std::string action;
  std::string method;
};

struct Form {
  std::string method;
  std::string action;  ///< As written, like `base`.
  std::string base;    ///< Of the page, if it names one.
  bool multipart = false;
  std::vector<Control> controls;  ///< In document order.
};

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

 private:
  using Node = GumboInternalNode;

  const Node* owner_of(const Node& element) const;
  Form read_form(const Node& form, const Node* pressed) const;

  std::string html_;                           // the tree points into it
  std::pmr::monotonic_buffer_resource arena_;  // holds the tree: gumbo's own freeing overflows on deep pages
  std::vector<const Node*> elements_;          // in document order
  std::vector<const Node*> forms_;
};

}  // namespace runabout
