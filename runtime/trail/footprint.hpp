// Where the app's state changed, and by how much.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "support/sql_words.hpp"

namespace runabout {

struct Site {
  std::string table;   ///< Or a path or a key, without its ids.
  std::string column;  ///< Empty where whole rows came or went.

  bool is_read_by(const SqlWords& query) const {
    return query.has(table) && (column.empty() || query.has_column(column));
  }
  auto operator<=>(const Site&) const = default;
};

/// How much changed at each site: a count of changes, in which a whole number counts by how far it moved.
using Footprint = std::map<Site, std::uint64_t>;

inline void add(Footprint& sum, const Footprint& more) {
  for (const auto& [site, count] : more) sum[site] += count;
}

/// Whether the app's writes show in the named stores.
struct WriteCount {
  std::uint64_t accepted = 0;  ///< Executions whose writes the app accepted while all stores were watched.
  bool any_change = false;     ///< The app changed more in them than page views do.

  bool never_showed() const { return accepted > 0 && !any_change; }
  void add(const WriteCount& more) {
    accepted += more.accepted;
    any_change |= more.any_change;
  }
};

}  // namespace runabout
