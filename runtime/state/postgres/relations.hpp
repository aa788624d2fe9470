// Decides by its size how each table is reset. Small ones keep their order, and large ones stay cheap.
#pragma once

#include "state/postgres/snapshot.hpp"

namespace runabout {

/// A table, or one of its partitions: what the log knows by its oid.
struct Relation {
  const ShadowedTable* table;
  std::string quoted;
  std::string sorting;  ///< A script that puts it in the order of its key, if that is how it keeps its order.
  bool is_refilled = false;
  bool is_referred_to = false;
  std::string image;  ///< Of the row `t`, as a trigger sees it: without the values of virtual columns.
};

/// By oid. A table that a large one refers to is not refilled, since that checks the foreign keys anew.
std::map<std::string, Relation> read_relations(PostgresSnapshot& baseline);

/// Deleting a row looks for its children, which without an index reads all of a large table.
void index_foreign_keys(PostgresSnapshot& baseline);

/// The first trail must find them in the order that each reset leaves.
void sort_relations(PostgresSnapshot& baseline);

}  // namespace runabout
