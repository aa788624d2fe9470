// Questions to MySQL's information schema about the app's tables and id counters.
#pragma once

#include "database/mysql/connection.hpp"
#include "state/server/shadow_snapshot.hpp"

namespace runabout {

/// Their signatures hash all rows joined into one text, and so miss whatever the server cuts off its end.
std::vector<ShadowedTable> shadowed_tables(MysqlConnection& connection);

/// How a table stores its rows.
enum class Storage {
  innodb,
  plain,      ///< With no transactions, and in the order in which they came.
  versioned,  ///< With a history that cannot be written.
  elsewhere,  ///< In other tables, on other servers, or where none can be deleted.
};

/// By the table's name.
std::map<std::string, Storage> table_storage(MysqlConnection& connection);

/// The next id of each table that counts them and meets the condition.
Named auto_increments(MysqlConnection& connection, std::string_view condition = "true");

void restart_auto_increment(MysqlConnection& connection, const std::string& table, const std::string& next);

/// The first value that it has neither handed out nor cached. Only MariaDB has sequences.
std::string sequence_state(MysqlConnection& connection, const std::string& name);

/// Empties its cache, so that using it leaves a trace.
void settle_sequence(MysqlConnection& connection, const std::string& name);

void restart_sequence(MysqlConnection& connection, const std::string& name, const std::string& next);

/// Text as SQL that means the same under any settings.
std::string text_literal(std::string_view text);

/// For a FROM clause.
std::string in_stored_order(std::string_view table);

/// A statement that copies the rows between two tables of the same shape.
std::string copy_rows(const Connection& connection, const Table& table, std::string_view from,
                      std::string_view to);

/// Runs a statement for each table, by name. Those of transactional tables share a transaction, in which each
/// locks what it read, so together they see one moment. With GTIDs, the others must stay out of it.
void fill_tables(MysqlConnection& connection, const Named& statements);

}  // namespace runabout
