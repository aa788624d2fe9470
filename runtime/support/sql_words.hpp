// What a piece of SQL may read, going by its words alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace runabout {

class SqlWords {
 public:
  explicit SqlWords(std::string_view sql);

  /// Whatever its case and quotes.
  bool has(std::string_view name) const;

  /// By its name, or by selecting every column.
  bool has_column(std::string_view name) const { return has("*") || has(name); }

 private:
  std::vector<std::string> words_;  // sorted
};

}  // namespace runabout
