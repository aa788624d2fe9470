#include "support/shell_line.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/regex.hpp"
#include "support/text.hpp"

namespace runabout {

std::string fill_marks(std::string_view line, const std::vector<std::string>& marks, const MarkFiller& fill) {
  std::string filled;
  std::string open_quote;
  for (std::string_view rest = line; !rest.empty();) {
    const auto mark =
        std::ranges::find_if(marks, [&](const std::string& each) { return rest.starts_with(each); });
    if (mark != marks.end() && !filled.ends_with('$')) {
      filled += fill(mark - marks.begin(), open_quote);
      rest.remove_prefix(mark->size());
      continue;
    }
    const std::string_view next = rest.substr(0, rest.front() == '\\' && open_quote != "'" ? 2 : 1);
    if (next == open_quote) {
      open_quote.clear();
    } else if (open_quote.empty() && (next == "'" || next == "\"")) {
      open_quote = next;
    }
    filled += next;
    rest.remove_prefix(next.size());
  }
  return filled;
}

std::vector<std::string> around_values(std::string_view line) {
  const std::string cut =
      fill_marks(line, {value_mark}, [](std::size_t, const std::string&) { return std::string(1, '\0'); });
  const std::vector<std::string_view> pieces = split(cut, '\0');
  return {pieces.begin(), pieces.end()};
}

std::string literal_within(const std::string& open_quote, std::string_view text) {
  const std::string quoted = shell_quote(text);
  return quoted == text ? quoted : open_quote + quoted + open_quote;
}

std::string variable_within(const std::string& open_quote, std::string_view variable) {
  // This form means the same in double quotes and outside them, in "$(...)" and in a here-document.
  return fmt::format(R"({0}${{{1}+"${1}"}}{0})", open_quote == "'" ? "'" : "", variable);
}

std::string leading_assignments(std::string_view line) {
  static const Regex assignments(
      R"re(\s*(?:env\s+)?((?:\w+=(?:[^\s'"\\;&|()<>`]|\\.|'[^']*'|"(?:[^"\\`(]|\\.)*")*(?:[ \t]|\\\n)+)*))re");
  return std::string(assignments.at_start_of(line)[1]);
}

std::string with_assignments(std::string_view assignments, const std::string& line) {
  return assignments.empty() ? line : fmt::format("set -a; {}; set +a; {}", assignments, line);
}

}  // namespace runabout
