// What a SQLite file stores, as opposed to what the app sees.
#pragma once

#include <string>
#include <vector>

#include "database/sqlite/connection.hpp"

namespace runabout {

/// Includes SQLite's own tables, such as the id counters and those behind a full-text index.
struct StoredTable {
  std::string name;
  std::string quoted;
  std::string rowid;                 ///< A name for it that no column hides. Empty if there is none.
  std::vector<std::string> columns;  ///< The rowid, then every column that takes up space.
  std::string select;  ///< Gives those columns of all rows, in the order in which they are stored.
  bool plain = true;   ///< Whether inserting what `select` gave makes the same table and indexes.
};

/// The id counters come last, since inserting into the others moves them.
std::vector<StoredTable> stored_tables(SqliteConnection& connection);

}  // namespace runabout
