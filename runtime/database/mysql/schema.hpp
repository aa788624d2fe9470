// MySQL can say how each object was made, so a change of schema is undone by making the object anew.
#pragma once

#include <vector>

#include "database/mysql/catalog.hpp"

namespace runabout {

/// By "KIND NAME", and equal for equal schemas.
Named comparable(const std::vector<Definition>& definitions);

/// All that `rebuild_schema` needs.
Named take_inventory(MysqlConnection& restorer);

/// Drops what is new or altered, and makes what is then missing, tables empty. After a kill, calling it again
/// finishes the job. False, with nothing touched, if it would have to make another user's view or routine.
bool rebuild_schema(MysqlConnection& restorer, const Named& inventory);

}  // namespace runabout
