// Makes any bytes safe to show.
#pragma once

#include <string>
#include <string_view>

namespace runabout {

/// Keeps tabs and line ends. Other control characters, those that reorder text and bytes that are not UTF-8
/// are spelled out, as in `\x1b`. What comes out is also legal in XML.
std::string printable(std::string_view text);

/// The same, with line ends spelled out too.
std::string printable_line(std::string_view text);

bool is_utf8(std::string_view text);

/// UTF-8 with no NUL, as opposed to an image or an archive.
bool is_text(std::string_view bytes);

}  // namespace runabout
