#include "support/sql_words.hpp"

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace runabout {

SqlWords::SqlWords(std::string_view sql) {
  std::string spaced = lower_case(replace_all(sql, "(*)", ""));
  std::ranges::replace_if(
      spaced, [](unsigned char c) { return !std::isalnum(c) && c != '_' && c != '*' && c < 0x80; }, ' ');
  spaced = replace_all(spaced, "*", " * ");
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) words_.emplace_back(word);
  }
  std::ranges::sort(words_);
}

bool SqlWords::has(std::string_view name) const {
  return std::ranges::all_of(SqlWords(name).words_, [&](const std::string& word) {
    return std::ranges::binary_search(words_, word);
  });
}

}  // namespace runabout
