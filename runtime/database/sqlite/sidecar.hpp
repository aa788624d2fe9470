// The folder beside a SQLite file, NAME.runabout, that holds its lock, snapshots and clones.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace runabout {

/// The same for every spelling of the database's path. Neither need exist.
Path sidecar_of(const Path& database);

/// Only this user can enter it.
void make_sidecar(const Path& sidecar);

void remove_sidecar_if_empty(const Path& sidecar);

/// What it holds whose name starts with `prefix`.
std::vector<Path> sidecar_entries(const Path& sidecar, std::string_view prefix);

}  // namespace runabout
