#include "report/mask/placeholder.hpp"

#include <cctype>

#include "support/regex.hpp"

namespace runabout {

std::string variable_named(std::string_view prefix, std::string_view description) {
  std::string name(prefix);
  for (const unsigned char c : description.substr(0, 48)) {
    if (std::isalnum(c)) {
      name += static_cast<char>(std::toupper(c));
    } else if (name.back() != '_') {
      name += '_';
    }
  }
  if (name.back() == '_') name.pop_back();
  return name;
}

std::string secret_variable(std::string_view description) { return variable_named("SECRET_", description); }

std::string placeholder(std::string_view variable) { return "{{" + std::string(variable) + "}}"; }

std::vector<Piece> pieces_of(std::string_view text) {
  static const Regex pattern(R"(\{\{(SECRET[A-Z0-9_]*|FRESH_\d+)\}\})");
  std::vector<Piece> pieces;
  std::size_t done = 0;
  pattern.each(text, [&](const RegexMatch& found) {
    if (begin_in(text, found[0]) > done)
      pieces.push_back({text.substr(done, begin_in(text, found[0]) - done)});
    pieces.push_back({found[1], true});
    done = end_in(text, found[0]);
  });
  if (done < text.size()) pieces.push_back({text.substr(done)});
  return pieces;
}

}  // namespace runabout
