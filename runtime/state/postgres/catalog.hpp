// Questions to PostgreSQL's catalogs about the app's objects.
#pragma once

#include "database/postgres/connection.hpp"
#include "state/server/shadow_snapshot.hpp"

namespace runabout {

struct TableRights {
  bool is_partitioned = false;
  bool is_ours = false;
  bool can_lock = false;
  bool can_refill = false;  ///< We own it, and every table that refers to it.
};

/// Of the tables whose every row we may read, by quoted name.
std::map<std::string, TableRights> table_rights(PostgresConnection& connection);

/// Those that are in `rights`.
std::vector<ShadowedTable> shadowed_tables(PostgresConnection& connection,
                                           const std::map<std::string, TableRights>& rights);

/// A digest of each object's definition. That of a table is followed by the numbers of its columns, since one
/// that is dropped and added again loses its values with no other trace.
Named definitions(PostgresConnection& connection);

/// For the app's functions and procedures, under the same names: the statement that makes each,
/// percent-encoded.
Named routine_definitions(PostgresConnection& connection);

/// Whether they differ at most in the numbers of columns.
bool can_hold_the_same_rows(const Named& definitions, const Named& others);

/// One for each object and each part of a table. Any selection of them works in this order.
Texts drop_statements(PostgresConnection& connection);

/// Far cheaper than `definitions`. Changes when one of them does, a table is truncated or a view refreshed.
std::string catalog_fingerprint(PostgresConnection& connection);

}  // namespace runabout
