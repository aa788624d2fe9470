// Restores a small SQLite database by rewriting only the tables that differ. Copying pages would count as a
// change of schema, after which the app parses the schema and prepares each of its statements again.
#pragma once

#include <optional>
#include <vector>

#include "database/sqlite/stored_tables.hpp"

namespace runabout {

class RowsInMemory {
 public:
  /// Nothing if copying pages is faster, or the only exact way.
  static std::optional<RowsInMemory> load(SqliteConnection& saved, const std::vector<StoredTable>& tables);

  /// Both need `live` to have the saved schema; `restore` needs a restorer in a write transaction.
  bool differ(SqliteConnection& live) const;
  void restore(SqliteConnection& live) const;

 private:
  struct TableRows {
    std::string select;
    std::string clear;
    std::string insert;
    std::vector<Row> rows;

    bool differ(SqliteConnection& live) const;
  };

  std::vector<TableRows> tables_;
};

}  // namespace runabout
