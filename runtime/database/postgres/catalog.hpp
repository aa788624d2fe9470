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

/// A digest of each object's definition.
Named definitions(PostgresConnection& connection);

/// Changes whenever a definition does, and at other times too. Far cheaper than `definitions`.
std::string catalog_fingerprint(PostgresConnection& connection);

/// What a snapshot could not restore, each by name.
std::vector<std::string> obstacles(PostgresConnection& connection);

}  // namespace runabout
