// Putting values into a line for `sh`, whatever quotes stand around them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace runabout {

/// Is given the index of a mark, and the quote that is open there, if any.
using MarkFiller = std::function<std::string(std::size_t, const std::string&)>;

/// Replaces each of the marks, such as "{db}", unless it follows a `$` or a backslash.
std::string fill_marks(std::string_view line, const std::vector<std::string>& marks, const MarkFiller& fill);

/// Stands for one value of a journey's command.
inline const std::string value_mark = "{}";

/// The line cut at each `value_mark`.
std::vector<std::string> around_values(std::string_view line);

/// The text as part of a word.
std::string literal_within(const std::string& open_quote, std::string_view text);

/// A variable's value as part of a word, neither split nor expanded again.
std::string variable_within(const std::string& open_quote, std::string_view variable);

/// The variables that a line sets for its first program: "A=1 B=2" of "A=1 B=2 serve".
std::string leading_assignments(std::string_view line);

/// The line, preceded by what sets those for all its programs.
std::string with_assignments(std::string_view assignments, const std::string& line);

}  // namespace runabout
