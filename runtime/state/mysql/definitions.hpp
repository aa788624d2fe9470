// MySQL can say how each object was made, so a change of schema is undone by making the object anew. All of
// these need a restorer.
#pragma once

#include <vector>

#include "database/mysql/connection.hpp"

namespace runabout {

struct Definition {
  std::string kind;  ///< TABLE, VIEW, TRIGGER and so on.
  std::string name;
  std::string table;     ///< That of a trigger.
  std::string settings;  ///< A SET statement for those under which it was made, which it keeps. May be empty.
  std::string create;    ///< In the character set of `settings`. Empty if we may not see it.
};

/// Each after those it may need, except that views may need each other. Triggers are in their firing order.
std::vector<Definition> definitions(MysqlConnection& connection);

void create(MysqlConnection& connection, const Definition& definition);
void drop(MysqlConnection& connection, const Definition& definition);

/// Views may rest on each other, so those that fail are tried again while any succeeds.
void create_all(MysqlConnection& connection, std::vector<Definition> pending);

/// Another user's code takes privileges that we may lack, as does any trigger or function under binary
/// logging.
bool can_make_all(MysqlConnection& restorer, const std::vector<Definition>& definitions);

/// For keeping one as JSON.
Value to_value(const Definition& definition);
Definition to_definition(const Value& value);

/// By "KIND NAME", and equal for equal schemas.
Named comparable(const std::vector<Definition>& definitions);

/// All that `rebuild_schema` needs.
Named inventory_of(const std::vector<Definition>& definitions);

/// Drops what is new or altered, and makes what is then missing, tables empty. After a kill, calling it again
/// finishes the job. False, with nothing touched, if it could not make something again.
bool rebuild_schema(MysqlConnection& restorer, const Named& inventory);

}  // namespace runabout
