#include "database/sqlite/rows_in_memory.hpp"

#include <algorithm>

#include "database/cells.hpp"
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
  if (std::filesystem::file_size(saved.path()) > most_bytes || 3 * tables.size() > most_cached_statements ||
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
        {fmt::format("{} LIMIT {}", table.select, rows.size() + 1), "DELETE FROM " + table.quoted,
         fmt::format("INSERT INTO {} ({}) VALUES ({})", table.quoted, saved.quote_all(table.columns),
                     join(std::vector<std::string>(table.columns.size(), "?"), ", ")),
         std::move(rows)});
  }
  return memory;
}

bool RowsInMemory::TableRows::differ(SqliteConnection& live) const {
  return !std::ranges::equal(live.query(select).rows, rows, identical);
}

bool RowsInMemory::differ(SqliteConnection& live) const {
  return std::ranges::any_of(tables_, [&](const TableRows& table) { return table.differ(live); });
}

void RowsInMemory::restore(SqliteConnection& live) const {
  for (const TableRows& table : tables_) {
    if (!table.differ(live)) continue;
    live.query(table.clear);
    for (const Row& row : table.rows) live.query(table.insert, row);
  }
}

}  // namespace runabout
