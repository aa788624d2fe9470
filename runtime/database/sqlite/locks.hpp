// Looks at the locks on a SQLite file without taking any, which could make the app fail with SQLITE_BUSY.
#pragma once

#include "support/files.hpp"

namespace runabout {

/// Whether any connection is in a write transaction.
bool is_being_written(const Path& database);

}  // namespace runabout
