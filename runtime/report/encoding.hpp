// The ways in which text is escaped inside URLs, JSON and HTML.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runabout {

enum class Encoding {
  none,
  percent,
  form,  ///< Percent, with a plus for a space.
  backslash,
  html,
};

struct Decoded {
  std::string text;
  std::vector<std::size_t> starts;  ///< Where each byte of `text`, and then its end, stood before decoding.
};

/// Nothing if the text holds no escape. A broken escape stands for itself.
std::optional<Decoded> decode_with_positions(std::string_view text, Encoding encoding);

std::string decode(std::string_view text, Encoding encoding);

}  // namespace runabout
