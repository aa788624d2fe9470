// Reading the results of our own queries, whose shapes we know.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/rows.hpp"

namespace runabout {

inline const std::string& text_of(const Value& cell) { return std::get<std::string>(cell); }
inline std::int64_t integer_of(const Value& cell) { return std::get<std::int64_t>(cell); }

inline Value only_cell(Rows result) { return std::move(result.rows.at(0).at(0)); }

/// Texts by name: definitions, counters and the like.
using Named = std::map<std::string, std::string>;

/// The second column by the first.
inline Named by_name(const Rows& result) {
  Named named;
  for (const Row& row : result.rows) named.emplace(plain_text(row.at(0)), plain_text(row.at(1)));
  return named;
}

inline std::vector<std::string> first_column(const Rows& result) {
  std::vector<std::string> texts;
  texts.reserve(result.rows.size());
  for (const Row& row : result.rows) texts.push_back(plain_text(row.at(0)));
  return texts;
}

}  // namespace runabout
