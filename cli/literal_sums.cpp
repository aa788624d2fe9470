#include "literal_sums.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace runabout {
namespace {

constexpr std::size_t largest_source = std::size_t{256} << 20;

/// The literals in `(const char *) "a" + n` and `(c ? (const char *) "a" : (const char *) "b") + n`, as GCC
/// escapes them. With a star before it, the sum only indexes the literal.
std::vector<std::string_view> summed_literals(std::string_view tree) {
  constexpr std::string_view cast = "(const char *) \"";
  std::vector<std::string_view> literals;
  for (auto at = tree.find(cast); at != std::string_view::npos; at = tree.find(cast, at + 1)) {
    const std::size_t start = at + cast.size();
    std::size_t end = start;
    while (end < tree.size() && tree[end] != '"') end += tree[end] == '\\' ? 2 : 1;
    const std::string_view before = tree.substr(0, at);
    const std::string_view after = tree.substr(std::min(end, tree.size()));
    if ((after.starts_with("\" + ") && !before.ends_with("*(")) ||
        (after.starts_with("\") + ") && before.ends_with(" : ")))
      literals.push_back(tree.substr(start, end - start));
  }
  return literals;
}

/// What the source has too, however it escapes the literal or splits it over lines.
std::string ending_of(std::string_view literal) {
  constexpr std::size_t longest = 8;
  if (const auto escape = literal.rfind('\\'); escape != std::string_view::npos)
    literal.remove_prefix(std::min(literal.size(), escape + (literal[escape + 1] == 'x' ? 4 : 2)));
  return std::string(literal.substr(literal.size() - std::min(literal.size(), longest)));
}

}  // namespace

std::optional<std::string> find_literal_sum(std::string_view tree, const std::vector<Path>& files) {
  for (const std::string_view literal : summed_literals(tree)) {
    const std::string ending = ending_of(literal);
    // Best is a line that shows the sum; but the literal may have a name, or be a raw one.
    for (const std::string& wanted : {ending + "\"+", ending + '"', ending + ")\""}) {
      for (const Path& file : files) {
        const std::string source = read_file(file, largest_source);
        int number = 0;
        for (const std::string_view line : split(source, '\n')) {
          ++number;
          if (replace_all(line, " ", "").find(replace_all(wanted, " ", "")) != std::string::npos)
            return fmt::format("{}:{}: {}", file.string(), number, trim(line));
        }
      }
    }
  }
  return std::nullopt;
}

}  // namespace runabout
