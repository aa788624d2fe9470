#include "http/selector.hpp"

#include <algorithm>
#include <cctype>

#include "http/nodes.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

std::string tag_of(const GumboElement& element) {
  if (element.tag != GUMBO_TAG_UNKNOWN) return gumbo_normalized_tagname(element.tag);
  GumboStringPiece name = element.original_tag;
  gumbo_tag_from_original_text(&name);
  return lower_case({name.data, name.length});
}

bool has_word(std::string_view words, std::string_view word) {
  while (!(words = trim(words)).empty()) {
    const std::string_view first = words.substr(0, words.find_first_of(" \t\r\n\f"));
    if (first == word) return true;
    words.remove_prefix(first.size());
  }
  return false;
}

}  // namespace

class Selector::Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), rest_(trim(text)) {}

  std::vector<Chain> alternatives() {
    std::vector<Chain> chains(1);
    for (bool is_child = false; true; is_child = take(">")) {
      skip_space();
      chains.back().push_back(compound(is_child));
      skip_space();
      if (rest_.empty()) return chains;
      if (take(",")) chains.emplace_back();
    }
  }

 private:
  Compound compound(bool is_child) {
    const std::size_t before = rest_.size();
    Compound made{is_child, take("*") ? "" : lower_case(name())};
    while (true) {
      if (take("#")) {
        made.tests.push_back({"id", '=', required_name()});
      } else if (take(".")) {
        made.tests.push_back({"class", '~', required_name()});
      } else if (take("[")) {
        made.tests.push_back(attribute_test());
      } else {
        break;
      }
    }
    if (rest_.size() == before) refuse();
    return made;
  }

  Test attribute_test() {
    skip_space();
    Test test{required_name()};
    skip_space();
    for (const std::string_view comparison : {"=", "^=", "$=", "*=", "~="}) {
      if (test.comparison == 0 && take(comparison)) test.comparison = comparison.front();
    }
    skip_space();
    if (test.comparison != 0)
      test.value = rest_.starts_with('"') || rest_.starts_with('\'') ? quoted() : required_name();
    skip_space();
    if (!take("]")) refuse();
    return test;
  }

  std::string quoted() {
    const auto end = rest_.find(rest_.front(), 1);
    if (end == std::string_view::npos) refuse();
    std::string value(rest_.substr(1, end - 1));
    rest_.remove_prefix(end + 1);
    return value;
  }

  std::string name() {
    const auto belongs = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '-' || c == '_' || c >= 0x80;
    };
    std::string read;
    while (!rest_.empty() && (belongs(rest_.front()) || (rest_.size() > 1 && take("\\")))) {
      read += rest_.front();
      rest_.remove_prefix(1);
    }
    return read;
  }

  std::string required_name() {
    std::string read = name();
    if (read.empty()) refuse();
    return read;
  }

  bool take(std::string_view token) {
    const bool found = rest_.starts_with(token);
    if (found) rest_.remove_prefix(token.size());
    return found;
  }

  void skip_space() { rest_ = trim(rest_); }

  [[noreturn]] void refuse() const {
    throw input_error(
        "bad_selector",
        R"(cannot read the selector `{}` at `{}`; use tags, #id, .class, [name="value"], spaces, > and commas)",
        text_, rest_);
  }

  std::string_view text_;
  std::string_view rest_;
};

Selector::Selector(std::string_view text) : alternatives_(Parser(text).alternatives()) {}

bool Selector::matches(const GumboNode& element) const {
  return std::ranges::any_of(alternatives_,
                             [&](const Chain& chain) { return ends_at(chain, chain.size(), element); });
}

bool Selector::passes(const Test& test, const GumboNode& element) {
  const char* found = attribute_of(element, test.attribute.c_str());
  if (!found) return false;
  const std::string_view value = found;
  switch (test.comparison) {
    case '=':
      return value == test.value;
    case '^':
      return value.starts_with(test.value);
    case '$':
      return value.ends_with(test.value);
    case '*':
      return value.find(test.value) != std::string_view::npos;
    case '~':
      return has_word(value, test.value);
    default:
      return true;
  }
}

bool Selector::fits(const Compound& compound, const GumboNode& node) {
  return node.type == GUMBO_NODE_ELEMENT &&
         (compound.tag.empty() || compound.tag == tag_of(node.v.element)) &&
         std::ranges::all_of(compound.tests, [&](const Test& test) { return passes(test, node); });
}

bool Selector::ends_at(const Chain& chain, std::size_t length, const GumboNode& element) {
  const Compound& last = chain[length - 1];
  if (!fits(last, element)) return false;
  if (length == 1) return true;
  for (const GumboNode* above = element.parent; above; above = above->parent) {
    if (ends_at(chain, length - 1, *above)) return true;
    // Among plain descendants the nearest fit is the best one, so looking further up cannot help.
    const Compound& previous = chain[length - 2];
    if (last.is_child || (!previous.is_child && fits(previous, *above))) break;
  }
  return false;
}

}  // namespace runabout
