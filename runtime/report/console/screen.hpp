// Lines and tables for a terminal. All text passes through here, and comes out printable.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace runabout {

/// The values are the terminal's codes.
enum class Ink { plain = 0, bold = 1, faint = 2, red = 31, green = 32, yellow = 33, blue = 34, cyan = 36 };

struct Span {
  std::string text;
  Ink ink = Ink::plain;
  bool flush_right = false;  ///< In a table.
};
using Spans = std::vector<Span>;

class Screen {
 public:
  explicit Screen(bool colour) : colour_(colour) {}

  void line(const Spans& spans);

  /// An empty line, unless there is one already or nothing has been written.
  void gap();

  /// Indented rows with their columns lined up. A column that is empty throughout takes no room.
  void table(const std::vector<Spans>& rows);

  /// Text of several lines beside a bar, which also keeps a CI system from reading a line as its command.
  /// Of a long text it shows the first `head` lines and the last `tail`.
  void quote(std::string_view text, std::size_t head, std::size_t tail);

  std::string take() { return std::move(out_); }

 private:
  bool colour_;
  std::string out_;
};

}  // namespace runabout
