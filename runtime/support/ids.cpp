#include "support/ids.hpp"

#include <algorithm>
#include <cctype>
#include <functional>

#include "support/text.hpp"

namespace runabout {
namespace {

bool is_digit(unsigned char c) { return std::isdigit(c) != 0; }
bool is_hex(unsigned char c) { return std::isxdigit(c) != 0; }
bool is_capital(unsigned char c) { return std::isupper(c) != 0; }
bool is_in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '%'; }

/// Gives the whole text, as words and what lies between them.
void for_each_piece(std::string_view text, const std::function<void(std::string_view)>& take) {
  while (!text.empty()) {
    const std::size_t word = std::ranges::find_if_not(text, is_in_word) - text.begin();
    take(text.substr(0, std::max<std::size_t>(word, 1)));
    text.remove_prefix(std::max<std::size_t>(word, 1));
  }
}

}  // namespace

bool looks_random(std::string_view word) {
  if (word.size() >= 8 && std::ranges::all_of(word, is_hex)) return true;
  return word.size() >= 16 && std::ranges::all_of(word, is_in_word) &&
         (std::ranges::any_of(word, is_digit) || std::ranges::count_if(word, is_capital) > 3);
}

std::vector<std::string> generated_words(std::string_view text) {
  std::vector<std::string> words;
  for_each_piece(text, [&](std::string_view piece) {
    if (looks_random(piece)) words.emplace_back(piece);
  });
  return words;
}

std::string without_ids(std::string_view text) {
  std::string plain;
  for_each_piece(text, [&](std::string_view piece) {
    const bool is_version = piece.starts_with('v') && parse_integer(piece.substr(1));
    const bool is_id = !is_version && (std::ranges::any_of(piece, is_digit) || looks_random(piece));
    plain += is_id ? "{}" : piece;
  });
  return plain;
}

}  // namespace runabout
