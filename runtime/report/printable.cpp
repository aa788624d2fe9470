#include "report/printable.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include "support/text.hpp"

namespace runabout {
namespace {

bool is_harmless(char32_t c) {
  const bool controls = (c < 0x20 && c != '\n' && c != '\t') || (c >= 0x7F && c <= 0x9F);
  const bool reorders = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return !controls && !reorders && c != 0xFFFE && c != 0xFFFF;
}

void append_valid(std::string& out, std::string_view text) {
  for (const char* next = text.begin(); next != text.end();) {
    const char* start = next;
    const std::uint32_t c = utf8::unchecked::next(next);
    if (is_harmless(c)) {
      out.append(start, next);
    } else if (c != '\r' || next == text.end() || *next != '\n') {
      out += c < 0x80 ? fmt::format("\\x{:02x}", c) : fmt::format("\\u{:04x}", c);
    }
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  while (true) {
    const char* invalid = utf8::find_invalid(text.begin(), text.end());
    append_valid(out, {text.begin(), invalid});
    if (invalid == text.end()) return out;
    out += fmt::format("\\x{:02x}", static_cast<unsigned char>(*invalid));
    text = {invalid + 1, text.end()};
  }
}

std::string printable_line(std::string_view text) { return replace_all(printable(text), "\n", "\\n"); }

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

bool is_text(std::string_view bytes) { return bytes.find('\0') == std::string_view::npos && is_utf8(bytes); }

}  // namespace runabout
