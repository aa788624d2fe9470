#include "database/changes.hpp"

#include <algorithm>

#include "database/cells.hpp"

namespace runabout {
namespace {

bool same_key(const Table& table, const Row& a, const Row& b) {
  return std::ranges::all_of(table.key, [&](const std::string& column) {
    const auto at =
        static_cast<std::size_t>(std::ranges::find(table.columns, column) - table.columns.begin());
    return a.at(at) == b.at(at);
  });
}

}  // namespace

void append_changes(std::vector<TableChanges>& changes, EngineConnection& connection, const Table& table,
                    const Difference& difference, std::size_t limit) {
  const std::string both =
      fmt::format("(SELECT l.*, 0 AS runabout_gained FROM ({}) l UNION ALL SELECT g.*, 1 FROM ({}) g) d",
                  difference.lost, difference.gained);
  const std::string key = connection.quote_all(table.key);
  // An update takes two rows, and one more shows whether any are left out.
  const std::size_t wanted = 2 * std::min<std::size_t>(limit, INT32_MAX) + 1;
  Rows found = connection.query(fmt::format("SELECT * FROM {} ORDER BY {}{}runabout_gained LIMIT {}", both,
                                            key, key.empty() ? "" : ", ", wanted));
  if (found.rows.empty()) return;

  std::vector<RowChange> rows;
  for (Row& row : found.rows) {
    const bool gained = integer_of(row.back()) == 1;
    row.pop_back();
    // Without a key, rows can be paired only when there is just the one of each.
    const bool updated =
        gained && !rows.empty() && rows.back().after.empty() &&
        (table.key.empty() ? found.rows.size() == 2 : same_key(table, rows.back().before, row));
    if (!updated) rows.emplace_back();
    (gained ? rows.back().after : rows.back().before) = std::move(row);
  }

  std::uint64_t total = rows.size();
  if (found.rows.size() == wanted) {
    const std::string counted = key.empty() ? both : fmt::format("(SELECT DISTINCT {} FROM {}) k", key, both);
    total = std::max<std::uint64_t>(
        total, integer_of(only_cell(connection.query("SELECT count(*) FROM " + counted))));
  }
  rows.resize(std::min(rows.size(), limit));
  const std::uint64_t omitted = total - rows.size();
  changes.push_back(
      {connection.address().name, table.name, table.columns, table.key, std::move(rows), omitted});
}

}  // namespace runabout
