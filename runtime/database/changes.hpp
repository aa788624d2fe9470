// Turns the rows that a table lost and gained into inserts, updates and deletes.
#pragma once

#include <vector>

#include "database/engine.hpp"

namespace runabout {

/// Two queries that each select all of a table's columns, in order.
struct Difference {
  std::string lost;
  std::string gained;
};

/// Appends to `changes` if any row differs. A key that is on both sides is an update. The database sorts and
/// counts, so only the rows that are listed come into memory.
void append_changes(std::vector<TableChanges>& changes, EngineConnection& connection, const Table& table,
                    const Difference& difference, std::size_t limit);

}  // namespace runabout
