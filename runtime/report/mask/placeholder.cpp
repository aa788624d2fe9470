#include "report/mask/placeholder.hpp"

#include <cctype>

namespace runabout {
namespace {

constexpr std::string_view opening = "{{SECRET";
constexpr std::string_view variable_letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

}  // namespace

std::string secret_variable(std::string_view description) {
  std::string name = "SECRET_";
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

std::string placeholder(std::string_view variable) { return "{{" + std::string(variable) + "}}"; }

std::vector<Piece> pieces_of(std::string_view text) {
  std::vector<Piece> pieces;
  std::size_t done = 0;
  for (std::size_t at = text.find(opening); at != std::string_view::npos; at = text.find(opening, at + 1)) {
    const std::size_t end = text.find_first_not_of(variable_letters, at + 2);
    if (end == std::string_view::npos || text.substr(end, 2) != "}}") continue;
    if (at > done) pieces.push_back({text.substr(done, at - done)});
    pieces.push_back({text.substr(at + 2, end - at - 2), true});
    done = end + 2;
  }
  if (done < text.size()) pieces.push_back({text.substr(done)});
  return pieces;
}

}  // namespace runabout
