#include "state/mysql/catalog.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace runabout {
namespace {

/// MySQL 9 has no MD5.
std::string digest_of(const std::string& text) { return "sha2(" + text + ", 256)"; }

/// A cell as text that tells all its values apart, whatever the collation, and cannot run into its neighbour.
std::string exact_cell(const std::string& column, std::string_view type) {
  // Joined to others, a long value could pass max_allowed_packet and turn the whole into NULL.
  if (type.ends_with("blob") || type.ends_with("text") || type == "json")
    return "ifnull(" + digest_of(column) + ", '')";
  if (type.ends_with("int") && !type.ends_with("point")) return "ifnull(" + column + ", '')";
  if (type == "float" || type == "double")
    return "ifnull(" + column + " + 0e0, '')";  // a FLOAT prints rounded
  return "ifnull(hex(cast(" + column + " AS binary)), '-')";
}

}  // namespace

std::vector<ShadowedTable> shadowed_tables(MysqlConnection& connection) {
  std::vector<ShadowedTable> tables;
  for (const Table& table : connection.schema().tables) {
    Texts cells;
    for (const Column& column : table.columns) {
      if (!column.generated) cells.push_back(exact_cell(connection.quote(column.name), column.type));
    }
    const std::string row = cells.empty() ? "''" : "concat_ws(',', " + join(cells, ", ") + ")";
    tables.push_back({table, in_stored_order(table.quoted), connection.quote_all(table.column_names()),
                      digest_of(row),
                      fmt::format("concat_ws(' ', count(*), {})", digest_of("group_concat(" + row + ")"))});
  }
  return tables;
}

std::map<std::string, Storage> table_storage(MysqlConnection& connection) {
  std::map<std::string, Storage> storage;
  for (const auto& [name, kind] : connection.select<2>(app_tables(
           "table_name, CASE WHEN table_type = 'SYSTEM VERSIONED' THEN 2 WHEN engine = 'InnoDB' THEN 0 "
           "WHEN engine IN ('MyISAM', 'Aria', 'MEMORY', 'CSV') THEN 1 ELSE 3 END",
           "table_type NOT IN ('VIEW', 'SEQUENCE')")))
    storage[name] = static_cast<Storage>(std::stoi(kind));
  return storage;
}

Named auto_increments(MysqlConnection& connection, std::string_view condition) {
  return connection.select_pairs(
      app_tables("table_name, auto_increment", fmt::format("{} AND auto_increment IS NOT NULL", condition)));
}

void restart_auto_increment(MysqlConnection& connection, const std::string& table, const std::string& next) {
  connection.execute(fmt::format("ALTER TABLE {} AUTO_INCREMENT = {}", connection.quote(table), next));
}

std::string sequence_state(MysqlConnection& connection, const std::string& name) {
  return connection.select_one("SELECT next_not_cached_value FROM " + connection.quote(name));
}

void settle_sequence(MysqlConnection& connection, const std::string& name) {
  restart_sequence(connection, name, connection.select_one("SELECT nextval(" + connection.quote(name) + ")"));
}

void restart_sequence(MysqlConnection& connection, const std::string& name, const std::string& next) {
  connection.execute(fmt::format("ALTER SEQUENCE {} RESTART WITH {}", connection.quote(name), next));
}

std::string text_literal(std::string_view text) {
  const std::span bytes(reinterpret_cast<const unsigned char*>(text.data()), text.size());
  return fmt::format("_utf8mb4 x'{:02x}'", fmt::join(bytes, ""));
}

std::string in_stored_order(std::string_view table) { return fmt::format("{} USE INDEX ()", table); }

std::string copy_rows(const Connection& connection, const Table& table, std::string_view from,
                      std::string_view to) {
  return fmt::format("INSERT INTO {0} ({1}) SELECT {1} FROM {2}", to,
                     connection.quote_all(table.writable_columns()), in_stored_order(from));
}

void fill_tables(MysqlConnection& connection, const Named& statements) {
  const std::map<std::string, Storage> storage = table_storage(connection);
  const auto fill = [&](bool plain) {
    for (const auto& [table, statement] : statements) {
      if ((storage.at(table) == Storage::plain) == plain) connection.execute(statement);
    }
  };
  connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
  Transaction transaction(connection);
  fill(false);
  transaction.commit();
  fill(true);
}

}  // namespace runabout
