// The part of CSS selectors that picks things out of a page: tags, #id, .class, [name], [name=value] with its
// ^= $= *= ~= forms, descendants, children (>) and alternatives (,).
#pragma once

#include <gumbo.h>

#include <string>
#include <string_view>
#include <vector>

namespace runabout {

class Selector {
 public:
  /// Throws an input error for anything outside that part.
  explicit Selector(std::string_view text);

  bool matches(const GumboNode& element) const;

 private:
  struct Test {
    std::string attribute;
    char comparison = 0;  ///< 0 for presence, '=' for equality, or the character before the '='.
    std::string value;
  };

  struct Compound {
    bool is_child = false;  ///< Of the compound before it, rather than any descendant.
    std::string tag;
    std::vector<Test> tests;
  };
  using Chain = std::vector<Compound>;

  class Parser;

  static bool passes(const Test& test, const GumboNode& element);
  static bool fits(const Compound& compound, const GumboNode& node);
  static bool ends_at(const Chain& chain, std::size_t length, const GumboNode& element);

  std::vector<Chain> alternatives_;
};

}  // namespace runabout
