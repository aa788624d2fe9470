// What comes out of a database, as plain values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/value.hpp"

namespace runabout {

using Row = std::vector<Value>;

struct Rows {
  std::vector<std::string> columns;
  std::vector<Row> rows;
  std::uint64_t affected = 0;  ///< By an INSERT, UPDATE or DELETE.
};

/// An insert has no `before` and a delete no `after`. Otherwise each has a cell per column.
struct RowChange {
  Row before;
  Row after;
};

/// How one table differs from an earlier moment.
struct TableChanges {
  std::string database;  ///< Its name in `--db NAME=URL`; empty for an unnamed one.
  std::string table;
  std::vector<std::string> columns;
  std::vector<std::string> key;  ///< The primary key's columns, if it has one.
  std::vector<RowChange> rows;
  std::uint64_t omitted = 0;  ///< Changed rows beyond those listed.
};

}  // namespace runabout
