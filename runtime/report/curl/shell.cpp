#include "report/curl/shell.hpp"

#include <fmt/core.h>

#include <functional>

#include "report/mask/placeholder.hpp"
#include "report/printable.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// Escapes that mean the same in `$'...'` and to `printf %b`.
std::string backslashed(std::string_view bytes) {
  std::string out;
  for (const char c : bytes) {
    const bool plain = c >= ' ' && c <= '~' && c != '\\' && c != '\'';
    out += plain ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return out;
}

std::string expansion(std::string_view variable, std::string_view encoder) {
  return encoder.empty() ? fmt::format(R"("${{{}}}")", variable)
                         : fmt::format(R"sh("$({} "${}")")sh", encoder, variable);
}

std::string word_of(std::string_view masked, const std::function<std::string(const Piece&)>& for_variable) {
  const std::vector<Piece> pieces = pieces_of(masked);
  if (pieces.empty()) return "''";
  std::string word;
  for (const Piece& piece : pieces) {
    const std::string part = piece.is_variable ? for_variable(piece) : literal_word(piece.text);
    // Bare text between two quoted parts reads like a mistake, to people and to shellcheck.
    word += pieces.size() > 1 && part == piece.text ? "'" + part + "'" : part;
  }
  return word;
}

}  // namespace

std::string literal_word(std::string_view bytes) {
  return printable_line(bytes) == bytes ? shell_quote(bytes) : "$'" + backslashed(bytes) + "'";
}

std::string word_with_secrets(std::string_view masked, std::string_view encoder) {
  return word_of(masked, [&](const Piece& piece) { return expansion(piece.text, encoder); });
}

std::string word_with_fresh_values(std::string_view masked) {
  return word_of(masked, [](const Piece& piece) {
    return piece.is_secret() ? literal_word(placeholder(piece.text)) : expansion(piece.text, "");
  });
}

std::string word_requiring_secrets(std::string_view masked) {
  return word_of(masked, [](const Piece& piece) { return fmt::format(R"("${{{}:?}}")", piece.text); });
}

std::string print_with_secrets(std::string_view masked, std::string_view encoder) {
  std::string format;
  std::string arguments;
  for (const Piece& piece : pieces_of(masked)) {
    format += piece.is_variable ? "%s" : "%b";
    arguments +=
        ' ' + (piece.is_variable ? expansion(piece.text, encoder) : "'" + backslashed(piece.text) + "'");
  }
  return fmt::format("printf '{}'{}", format, arguments);
}

}  // namespace runabout
