#include "database/sqlite/rows_in_memory.hpp"

#include <algorithm>

#include "database/cells.hpp"
#include "database/sqlite/values.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

constexpr std::size_t most_rows = 2000;
constexpr std::uintmax_t most_bytes = 4 << 20;

/// A virtual table keeps state of its own, and text in UTF-16 would be converted on its way through us.
bool needs_pages(SqliteConnection& saved) {
  return !saved.query("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND rootpage = 0").rows.empty() ||
         text_of(only_cell(saved.query("PRAGMA encoding"))) != "UTF-8";
}

}  // namespace

std::optional<RowsInMemory> RowsInMemory::load(SqliteConnection& saved,
                                               const std::vector<StoredTable>& tables) {
  if (std::filesystem::file_size(saved.path()) > most_bytes || 2 * tables.size() > most_cached_statements ||
      !std::ranges::all_of(tables, &StoredTable::plain) || needs_pages(saved)) {
    return std::nullopt;
  }
  RowsInMemory memory;
  std::size_t room = most_rows;
  for (const StoredTable& table : tables) {
    std::vector<Row> rows = saved.query(fmt::format("{} LIMIT {}", table.select, room + 1)).rows;
    if (rows.size() > room) return std::nullopt;
    room -= rows.size();
    memory.tables_.push_back(
        {table.select, "DELETE FROM " + table.quoted,
         table.rowid.empty() ? "" : fmt::format("DELETE FROM {} WHERE {} = ?", table.quoted, table.rowid),
         fmt::format("INSERT INTO {} ({}) VALUES ({})", table.quoted, saved.quote_all(table.columns),
                     join(std::vector<std::string>(table.columns.size(), "?"), ", ")),
         std::move(rows)});
  }
  return memory;
}

RowsInMemory::Repairs RowsInMemory::compare(SqliteConnection& live, const TableRows& table) {
  Repairs repairs;
  auto saved = table.rows.begin();
  const auto end = table.rows.end();
  live.scan(table.select, [&](sqlite_api::sqlite3_stmt* statement) {
    Value first = read_cell(statement, 0);
    while (!table.delete_one.empty() && saved != end && integer_of(saved->front()) < integer_of(first)) {
      repairs.missing.push_back(&*saved++);
    }
    if (saved != end && is_at(statement, *saved)) {
      ++saved;
    } else if (repairs.stale.size() <= table.rows.size()) {  // with more, the table is refilled anyway
      repairs.stale.push_back(std::move(first));
    }
  });
  while (saved != end) repairs.missing.push_back(&*saved++);
  return repairs;
}

bool RowsInMemory::differ(SqliteConnection& live) const {
  return std::ranges::any_of(tables_,
                             [&](const TableRows& table) { return compare(live, table).size() > 0; });
}

void RowsInMemory::restore(SqliteConnection& live) const {
  for (const TableRows& table : tables_) {
    const Repairs repairs = compare(live, table);
    if (repairs.size() == 0) continue;
    if (table.delete_one.empty() || repairs.size() > table.rows.size()) {
      live.query(table.delete_all);
      for (const Row& row : table.rows) live.query(table.insert, row);
    } else {
      for (const Value& rowid : repairs.stale) live.query(table.delete_one, {&rowid, 1});
      for (const Row* row : repairs.missing) live.query(table.insert, *row);
    }
  }
}

}  // namespace runabout
