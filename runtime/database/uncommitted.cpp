#include "database/uncommitted.hpp"

#include <algorithm>
#include <map>

namespace runabout {
namespace {

constexpr std::size_t most_rows = 10'000;

/// Nothing for a table that is too large or cannot be read.
std::optional<std::vector<Row>> read(Connection& connection, const Table& table) {
  connection.query("SAVEPOINT runabout_read");  // on PostgreSQL, an error would spoil the whole transaction
  try {
    Rows found = connection.query(fmt::format(
        "SELECT {} FROM {} LIMIT {}", connection.quote_all(table.columns), table.quoted, most_rows + 1));
    connection.query("RELEASE SAVEPOINT runabout_read");
    if (found.rows.size() <= most_rows) return std::move(found.rows);
  } catch (const SqlError&) {
    connection.query("ROLLBACK TO SAVEPOINT runabout_read");
  }
  return std::nullopt;
}

using Identity = std::vector<std::string>;

/// By the primary key, or else by all cells.
Identity identity_of(const Table& table, const Row& row) {
  Identity identity;
  for (std::size_t at = 0; at < row.size(); ++at) {
    if (!table.key.empty() && std::ranges::count(table.key, table.columns[at]) == 0) continue;
    identity.push_back(row[at].is_null() ? "" : "=" + plain_text(row[at]));
  }
  return identity;
}

std::vector<RowChange> differences(const Table& table, const std::vector<Row>& before,
                                   const std::vector<Row>& after) {
  std::multimap<Identity, Row> unmatched;
  for (const Row& row : before) unmatched.emplace(identity_of(table, row), row);
  std::vector<RowChange> changes;
  for (const Row& row : after) {
    const auto earlier = unmatched.extract(identity_of(table, row));
    if (!earlier || earlier.mapped() != row) changes.push_back({earlier ? earlier.mapped() : Row(), row});
  }
  for (const auto& [identity, row] : unmatched) changes.push_back({row, {}});
  return changes;
}

}  // namespace

UncommittedRows::UncommittedRows(Connection& connection) : connection_(connection) {
  for (Table& table : connection.tables()) {
    if (auto rows = read(connection, table)) tables_.push_back({std::move(table), *std::move(rows)});
  }
}

std::vector<TableChanges> UncommittedRows::changes(std::size_t limit) const {
  std::vector<TableChanges> all;
  for (const auto& [table, before] : tables_) {
    const std::optional<std::vector<Row>> after = read(connection_, table);
    std::vector<RowChange> rows = after ? differences(table, before, *after) : std::vector<RowChange>();
    if (rows.empty()) continue;
    const std::size_t omitted = rows.size() - std::min(rows.size(), limit);
    rows.resize(rows.size() - omitted);
    all.push_back(
        {connection_.address().name, table.name, table.columns, table.key, std::move(rows), omitted});
  }
  return all;
}

}  // namespace runabout
