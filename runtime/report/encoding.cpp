#include "report/encoding.hpp"

#include <utf8.h>

#include <array>
#include <charconv>
#include <iterator>

namespace runabout {
namespace {

struct Escape {
  std::size_t length = 0;  ///< 0 if there is none.
  std::string meaning;
};

std::optional<std::uint32_t> number(std::string_view digits, int base) {
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  return error == std::errc() && end == digits.end() ? std::optional(value) : std::nullopt;
}

std::optional<std::uint32_t> hex_after(std::string_view prefix, std::size_t digits, std::string_view text) {
  if (!text.starts_with(prefix) || text.size() < prefix.size() + digits) return std::nullopt;
  return number(text.substr(prefix.size(), digits), 16);
}

Escape character(std::size_t length, std::optional<std::uint32_t> code) {
  if (!code || *code > 0x10FFFF) return {};
  Escape escape{length};
  utf8::unchecked::append(*code, std::back_inserter(escape.meaning));
  return escape;
}

Escape percent_escape(std::string_view text) {
  const auto byte = hex_after("%", 2, text);
  return byte ? Escape{3, {static_cast<char>(*byte)}} : Escape{};
}

Escape backslash_escape(std::string_view text) {
  if (const auto unit = hex_after("\\u", 4, text)) {
    const auto low = hex_after("\\u", 4, text.substr(6));
    const bool is_pair = *unit >> 10 == 0x36 && low && *low >> 10 == 0x37;
    return is_pair ? character(12, 0x10000 + ((*unit & 0x3FF) << 10 | (*low & 0x3FF))) : character(6, unit);
  }
  constexpr std::string_view letters = "\"'\\/bfnrt";
  constexpr std::string_view meanings = "\"'\\/\b\f\n\r\t";
  const std::size_t which = text.size() > 1 ? letters.find(text[1]) : std::string_view::npos;
  return which == std::string_view::npos ? Escape{} : Escape{2, {meanings[which]}};
}

Escape html_escape(std::string_view text) {
  static constexpr auto named = std::to_array<std::pair<std::string_view, char>>({{"amp", '&'},
                                                                                  {"lt", '<'},
                                                                                  {"gt", '>'},
                                                                                  {"quot", '"'},
                                                                                  {"apos", '\''},
                                                                                  {"plus", '+'},
                                                                                  {"sol", '/'},
                                                                                  {"equals", '='}});
  const std::size_t end = text.substr(0, 12).find(';');
  if (end == std::string_view::npos) return {};
  const std::string_view name = text.substr(1, end - 1);
  if (name.starts_with("#x") || name.starts_with("#X")) return character(end + 1, number(name.substr(2), 16));
  if (name.starts_with('#')) return character(end + 1, number(name.substr(1), 10));
  for (const auto& [known, meaning] : named) {
    if (name == known) return {end + 1, {meaning}};
  }
  return {};
}

Escape escape_at(std::string_view text, Encoding encoding) {
  switch (text.front()) {
    case '%':
      return encoding == Encoding::percent || encoding == Encoding::form ? percent_escape(text) : Escape{};
    case '+':
      return encoding == Encoding::form ? Escape{1, " "} : Escape{};
    case '\\':
      return encoding == Encoding::backslash ? backslash_escape(text) : Escape{};
    case '&':
      return encoding == Encoding::html ? html_escape(text) : Escape{};
    default:
      return {};
  }
}

}  // namespace

std::optional<Decoded> decode_with_positions(std::string_view text, Encoding encoding) {
  static constexpr std::array<std::string_view, 5> openers{"", "%", "%+", "\\", "&"};
  const std::string_view opener = openers.at(static_cast<std::size_t>(encoding));
  Decoded decoded;
  std::size_t done = 0;
  const auto copy_up_to = [&](std::size_t end) {
    decoded.text += text.substr(done, end - done);
    for (; done < end; ++done) decoded.starts.push_back(done);
  };
  for (std::size_t at = text.find_first_of(opener); at != std::string_view::npos;
       at = text.find_first_of(opener, std::max(at + 1, done))) {
    const Escape escape = escape_at(text.substr(at), encoding);
    if (escape.length == 0) continue;
    copy_up_to(at);
    decoded.text += escape.meaning;
    decoded.starts.resize(decoded.text.size(), at);
    done += escape.length;
  }
  if (done == 0) return std::nullopt;
  copy_up_to(text.size());
  decoded.starts.push_back(text.size());
  return decoded;
}

std::string decode(std::string_view text, Encoding encoding) {
  auto decoded = decode_with_positions(text, encoding);
  return decoded ? std::move(decoded->text) : std::string(text);
}

}  // namespace runabout
