// Finds the secrets that their surroundings give away. It reads loosely rather than parsing, since logs and
// messages hold JSON and HTML in scraps and cut short.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace runabout {

struct FoundSecret {
  std::string_view written;  ///< Points into the text searched.
  std::string value;         ///< Decoded.
  std::string name;
  bool is_doubtful = false;  ///< May be an ordinary word, and so is masked here alone.
};

/// In JSON, forms, queries, URLs, HTML and prose.
std::vector<FoundSecret> find_secrets(std::string_view text);

/// In the value of a header, a part or a column, going by its name alone.
std::vector<FoundSecret> find_secrets_by_name(std::string_view name, std::string_view value);

}  // namespace runabout
