// Questions to MySQL's information schema about the app's objects. All but `tables` need a restorer.
#pragma once

#include <string>
#include <vector>

#include "database/cells.hpp"
#include "database/mysql/connection.hpp"
#include "database/server/shadow_snapshot.hpp"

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

/// For keeping one as JSON.
Value to_value(const Definition& definition);
Definition to_definition(const Value& value);

/// Their signatures hash all rows joined into one text, and so miss whatever the server cuts off its end.
std::vector<ShadowedTable> shadowed_tables(MysqlConnection& connection);

std::vector<std::string> innodb_tables(MysqlConnection& connection);

/// The next id of each table that counts them.
Named auto_increments(MysqlConnection& connection);

void restart_auto_increment(MysqlConnection& connection, const std::string& table, const std::string& next);

/// Only MariaDB has any.
std::vector<std::string> sequences(MysqlConnection& connection);

/// The value that a sequence hands out next. Afterwards it has none cached, so that using it leaves a trace.
std::string settle_sequence(MysqlConnection& connection, const std::string& name);

void restart_sequence(MysqlConnection& connection, const std::string& name, const std::string& next);

/// For a FROM clause.
std::string in_stored_order(std::string_view table);

/// A statement that copies the rows between two tables of the same shape.
std::string copy_rows(const ShadowedTable& table, std::string_view from, std::string_view to);

/// What a snapshot could not restore, each by name.
std::vector<std::string> obstacles(MysqlConnection& connection);

}  // namespace runabout
