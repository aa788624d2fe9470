// Questions to PostgreSQL's catalogs about the app's objects.
#pragma once

#include <string>
#include <vector>

#include "database/cells.hpp"
#include "database/postgres/connection.hpp"
#include "database/server/shadow_snapshot.hpp"

namespace runabout {

/// Puts two common table expressions before `select`: `app_schema` and `app_class`, the rows of pg_namespace
/// and pg_class that belong to neither PostgreSQL, an extension nor us. `app_class` adds `quoted`, its full
/// name.
std::string about_the_app(std::string_view select);

std::vector<ShadowedTable> shadowed_tables(PostgresConnection& connection);

/// A digest of each object's definition. That of a table is followed by the numbers of its columns, since one
/// that is dropped and added again loses its values with no other trace.
Named definitions(PostgresConnection& connection);

/// Whether they differ at most in those numbers.
bool can_hold_the_same_rows(const Named& definitions, const Named& others);

/// One for each object and each part of a table. Any selection of them works in this order.
std::vector<std::string> drop_statements(PostgresConnection& connection);

/// Changes whenever a definition does, and at other times too. Far cheaper than `definitions`.
std::string catalog_fingerprint(PostgresConnection& connection);

/// What a snapshot could not restore, each by name.
std::vector<std::string> obstacles(PostgresConnection& connection);

}  // namespace runabout
