// Restores a small SQLite database by rewriting only the rows that differ. Copying pages would count as a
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
    std::string delete_all;
    std::string delete_one;  ///< By rowid, which is each row's first cell. Empty for a table that has none.
    std::string insert;
    std::vector<Row> rows;
  };

  struct Repairs {
    std::vector<Value> stale;  ///< The first cells of the live rows that are not saved ones.
    std::vector<const Row*> missing;

    std::size_t size() const { return stale.size() + missing.size(); }
  };

  static Repairs compare(SqliteConnection& live, const TableRows& table);

  std::vector<TableRows> tables_;
};

}  // namespace runabout
