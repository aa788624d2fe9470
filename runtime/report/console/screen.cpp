#include "report/console/screen.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/printable.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// A cell wider than this pushes the rest of its row along, so that it does not widen every row.
constexpr std::size_t widest_column = 44;
constexpr std::size_t longest_quoted_line = 500;

/// In columns of the terminal. fmt knows which characters take two, and shows it only by how it pads.
std::size_t width(const Span& span) {
  const std::string text = printable_line(span.text);
  const std::size_t padding = fmt::formatted_size("{:{}}", text, text.size() + 1) - text.size();
  return text.size() + 1 - padding;
}

}  // namespace

void Screen::line(const Spans& spans) {
  for (const Span& span : spans) {
    const std::string text = printable_line(span.text);
    const bool painted = colour_ && span.ink != Ink::plain && !text.empty();
    out_ += painted ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(span.ink), text) : text;
  }
  out_.erase(out_.find_last_not_of(' ') + 1);
  out_ += '\n';
}

void Screen::gap() {
  if (!out_.empty() && !out_.ends_with("\n\n")) out_ += '\n';
}

void Screen::table(const std::vector<Spans>& rows) {
  std::vector<std::size_t> widths;
  for (const Spans& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(width(row[i]), widest_column));
    }
  }
  for (const Spans& row : rows) {
    Spans spans;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const Span padding{std::string(widths[i] - std::min(width(row[i]), widths[i]), ' ')};
      const bool right = row[i].flush_right;
      spans.insert(spans.end(), {{"  "}, right ? padding : row[i], right ? row[i] : padding});
    }
    line(spans);
  }
}

void Screen::quote(std::string_view text, std::size_t head, std::size_t tail) {
  const std::string clean = printable(text.substr(0, text.find_last_not_of("\r\n") + 1));
  const std::vector<std::string_view> lines = split(clean, '\n');
  const Span bar{"  | ", Ink::blue};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i == head && lines.size() > head + tail + 1) {
      i = lines.size() - tail;
      line({bar, {fmt::format("... {} more lines", i - head), Ink::faint}});
    }
    line({bar, {abbreviate(lines.at(i), longest_quoted_line)}});
  }
}

}  // namespace runabout
