#include "database/sqlite/stored_tables.hpp"

#include <algorithm>

#include "database/cells.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

// The values of `hidden` in PRAGMA table_xinfo.
constexpr std::int64_t ordinary_column = 0;
constexpr std::int64_t virtual_column = 2;

/// Indexes that rest on an expression or a collation, which the app may define differently than we do.
bool indexes_are_plain(SqliteConnection& connection, const std::string& table) {
  // PRAGMA statements prepare several times faster than their table-valued forms.
  for (const Row& index : connection.query("PRAGMA index_list(" + table + ")").rows) {
    if (integer_of(index[4]) != 0) return false;  // partial
    for (const Row& column :
         connection.query("PRAGMA index_xinfo(" + connection.quote(text_of(index[1])) + ")").rows) {
      if (integer_of(column[1]) == -2 || !equal_ignoring_case(text_of(column[4]), "binary")) return false;
    }
  }
  return true;
}

StoredTable describe(SqliteConnection& connection, const std::string& name, bool has_rowid) {
  StoredTable table{name, connection.quote(name)};
  std::vector<std::string> rowid_names{"rowid", "_rowid_", "oid"};
  for (const Row& column : connection.query("PRAGMA table_xinfo(" + table.quoted + ")").rows) {
    std::erase(rowid_names, lower_case(text_of(column[1])));
    const std::int64_t hidden = integer_of(column[6]);
    if (hidden != virtual_column) table.columns.push_back(text_of(column[1]));
    if (hidden != ordinary_column) table.plain = false;
  }
  if (has_rowid && !rowid_names.empty()) {
    table.rowid = rowid_names.front();
    table.columns.insert(table.columns.begin(), table.rowid);
  }
  table.plain =
      table.plain && has_rowid != table.rowid.empty() && indexes_are_plain(connection, table.quoted);
  table.select =
      fmt::format("SELECT {} FROM {} NOT INDEXED", connection.quote_all(table.columns), table.quoted);
  return table;
}

}  // namespace

std::vector<StoredTable> stored_tables(SqliteConnection& connection) {
  std::vector<StoredTable> tables;
  for (const Row& row : connection.query("PRAGMA main.table_list").rows) {
    const std::string& name = text_of(row[1]);
    const std::string& type = text_of(row[2]);
    if (type == "view" || type == "virtual" || name == "sqlite_schema") continue;
    tables.push_back(describe(connection, name, integer_of(row[4]) == 0));
  }
  std::ranges::partition(tables, [](const StoredTable& table) { return table.name != "sqlite_sequence"; });
  return tables;
}

}  // namespace runabout
