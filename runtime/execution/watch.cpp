#include "execution/watch.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "support/hash.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// What one look may cost, counted in cells read: about a millisecond. A query to a server costs far more.
constexpr std::size_t budget = 8000;
constexpr std::size_t most_rows = 1000;

using Words = std::set<std::string>;

/// Its identifiers in lower case, and "*" if it selects every column.
Words words_of(std::string_view sql) {
  std::string spaced = lower_case(replace_all(sql, "(*)", ""));
  std::ranges::replace_if(
      spaced, [](unsigned char c) { return !std::isalnum(c) && c != '_' && c != '*' && c < 0x80; }, ' ');
  spaced = replace_all(spaced, "*", " * ");
  const std::vector<std::string_view> words = split(spaced, ' ');
  return {words.begin(), words.end()};
}

bool names(const Words& query, std::string_view name) {
  return std::ranges::all_of(words_of(name),
                             [&](const std::string& word) { return word.empty() || query.contains(word); });
}

/// Such a column differs from run to run, and would keep a seed from repeating.
bool holds_a_time(std::string_view column) {
  const std::string name = lower_case(column);
  return name.ends_with("_at") || name.ends_with("_on") || name.ends_with("_unix") ||
         name.ends_with("time") || name.ends_with("timestamp") || name == "created" || name == "updated" ||
         name == "modified" || column.ends_with("At");
}

std::uint64_t hash_of(const Value& cell) {
  if (const auto* integer = cell.as<std::int64_t>()) return mix(1, *integer);
  return mix(cell.index(), hash_text(plain_text(cell)));
}

std::uint32_t class_of(const Value& cell) {
  if (cell.is_null()) return cell_class::null;
  if (const auto* flag = cell.as<bool>()) return *flag ? cell_class::one : cell_class::zero;
  if (const auto* integer = cell.as<std::int64_t>()) {
    return *integer < 0 ? cell_class::negative
                        : cell_class::zero + static_cast<std::uint32_t>(std::min<std::int64_t>(*integer, 2));
  }
  const auto* text = cell.as<std::string>();
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c == '_' || c == '-'; };
  const bool is_word = text && text->size() <= 16 && std::ranges::all_of(*text, is_letter);
  return is_word ? static_cast<std::uint32_t>(hash_text(*text)) | cell_class::first_word : cell_class::amount;
}

std::size_t cost_of_reading(Connection& database, const Table& table) {
  constexpr std::size_t too_much = budget + 1;
  try {
    const std::size_t rows =
        database.query(fmt::format("SELECT 1 FROM {} LIMIT {}", table.quoted, most_rows)).rows.size();
    const std::size_t query_cost = database.address().engine == Engine::sqlite ? 20 : 500;
    return rows == most_rows ? too_much : query_cost + (rows * table.columns.size());
  } catch (const SqlError&) {
    return too_much;  // we may not read it
  }
}

struct Offer {
  Connection* database;
  Table table;
  TableSight sight;
  std::size_t cost;
};

Offer size_up(Connection& database, Table table, const std::vector<Words>& queries) {
  TableSight sight{.related = queries.empty()};
  for (const std::string& column : table.columns) {
    bool related = queries.empty();
    for (const Words& query : queries) {
      if (!names(query, table.name)) continue;
      sight.related = true;
      related = related || query.contains("*") || names(query, column);
    }
    sight.columns.push_back({related});
  }
  const std::size_t cost = cost_of_reading(database, table);
  return {&database, std::move(table), std::move(sight), cost};
}

}  // namespace

Watch::Watch(const std::vector<Connection*>& databases, const std::vector<std::string>& queries)
    : databases_(databases) {
  std::vector<Words> read(queries.size());
  std::ranges::transform(queries, read.begin(), words_of);
  std::vector<Offer> offers;
  for (Connection* database : databases) {
    for (Table& table : database->tables()) offers.push_back(size_up(*database, std::move(table), read));
  }
  std::ranges::stable_sort(offers, {},
                           [](const Offer& each) { return std::pair(!each.sight.related, each.cost); });

  std::size_t spent = 0;
  for (Offer& each : offers) {
    if (spent + each.cost > budget) {
      sees_all_tables_ = false;
      sees_all_related_ = sees_all_related_ && !each.sight.related;
      continue;
    }
    spent += each.cost;
    Watched& watched = tables_.emplace_back(
        Watched{each.database, fmt::format("SELECT * FROM {} LIMIT {}", each.table.quoted, 10 * most_rows)});
    for (const std::string& column : each.table.columns)
      watched.only_null_matters.push_back(holds_a_time(column));
    sight_.push_back(std::move(each.sight));
  }
  // Part of what the invariants read would mislead more than it helps.
  if (!sees_all_related_) {
    tables_.clear();
    sight_.clear();
  }
}

bool Watch::anything_written() {
  std::vector<std::optional<std::uint64_t>> marks(databases_.size());
  std::ranges::transform(databases_, marks.begin(), &Connection::write_mark);
  const bool is_certain = std::ranges::all_of(marks, [](const auto& mark) { return mark.has_value(); });
  return std::exchange(marks_, marks) != marks || !is_certain;
}

Impact Watch::look() {
  if (tables_.empty()) return Impact::unknown;
  Impact impact = sees_all_tables_ ? Impact::none : Impact::unrelated;
  if (!anything_written()) return impact;

  // Taking SQLite's read lock costs more than reading a small table, so it is taken once for all.
  const auto on_sqlite = [&](const char* sql) {
    for (Connection* database : databases_) {
      if (database->address().engine == Engine::sqlite) database->query(sql);
    }
  };
  on_sqlite("SAVEPOINT runabout_look");
  for (std::size_t t = 0; t < tables_.size(); ++t) impact = std::max(impact, reread(tables_[t], sight_[t]));
  on_sqlite("RELEASE runabout_look");
  return impact;
}

Impact Watch::reread(const Watched& watched, TableSight& table) {
  Impact impact = Impact::none;
  const Rows read = watched.database->query(watched.query);
  const std::size_t width = std::min(table.columns.size(), read.columns.size());
  if (std::exchange(table.rows, read.rows.size()) != read.rows.size()) {
    impact = std::max(impact, table.related ? Impact::related : Impact::unrelated);
  }
  table.shapes.resize(table.rows, std::vector<std::uint32_t>(table.columns.size()));
  for (std::size_t c = 0; c < width; ++c) {
    std::uint64_t content = 0;
    for (std::size_t r = 0; r < table.rows; ++r) {
      const Value& cell = read.rows[r][c];
      const std::uint32_t kind = class_of(cell);
      table.shapes[r][c] = kind;
      content = mix(content, watched.only_null_matters[c] ? kind : hash_of(cell));
    }
    if (std::exchange(table.columns[c].content, content) == content) continue;
    impact = std::max(impact, table.columns[c].related ? Impact::related : Impact::unrelated);
  }
  return impact;
}

std::uint64_t Watch::state() const {
  std::uint64_t hash = 0;
  for (const TableSight& table : sight_) {
    for (const ColumnSight& column : table.columns) hash = mix(hash, column.content);
  }
  return hash;
}

}  // namespace runabout
