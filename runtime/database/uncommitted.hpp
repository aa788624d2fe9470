// Shows what changes inside a connection's open transaction, which no snapshot can see.
#pragma once

#include <vector>

#include "database/connection.hpp"

namespace runabout {

/// The rows that a connection sees at one moment. They are held in memory, so large tables are left out.
class UncommittedRows {
 public:
  /// `connection` is in a transaction, which this leaves as it is, and outlives the object.
  explicit UncommittedRows(Connection& connection);

  /// The rows that differ by now, at most `limit` of them for each table.
  std::vector<TableChanges> changes(std::size_t limit) const;

 private:
  struct Seen {
    Table table;
    std::vector<Row> rows;
  };

  Connection& connection_;
  std::vector<Seen> tables_;
};

}  // namespace runabout
