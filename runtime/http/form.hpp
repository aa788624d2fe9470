// A form as it stands on a page, before anyone has touched it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/exchange.hpp"

struct GumboInternalNode;

namespace runabout {

/// Where and how a form is sent, as written. A button may have its own.
struct FormTarget {
  std::optional<std::string> action;
  std::optional<std::string> method;
  std::optional<std::string> enctype;
};

struct Control {
  enum class Kind { field, hidden, file, box, button, image };

  Kind kind;
  std::string name;
  std::vector<Part> parts;  ///< What it sends, if `is_sent`.
  bool is_sent = true;      ///< A box if it is checked, and a button if it is pressed.
  bool is_default = false;  ///< The button that Enter presses.
  FormTarget target;
  std::optional<Part> direction;  ///< Of its text, if it has a dirname.

  bool is_button() const { return kind == Kind::button || kind == Kind::image; }
};

struct Form {
  FormTarget target;
  std::string base;  ///< The page's <base>, as written.
  std::optional<std::string> accept_charset;
  std::vector<Control> controls;  ///< In document order, without the disabled ones.
};

/// `elements` are those that the form owns, in document order. `pressed` may be one of them.
Form read_form(const GumboInternalNode& form, const std::vector<const GumboInternalNode*>& elements,
               const GumboInternalNode* pressed);

}  // namespace runabout
