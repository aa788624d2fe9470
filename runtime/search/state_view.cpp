#include "search/state_view.hpp"

#include <algorithm>
#include <cctype>

#include "support/hash.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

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

std::uint64_t hash_of(const ColumnView& column, const Value& cell) {
  return column.holds_time ? class_of(cell) : hash_of(cell);
}

/// Adds the row to the table, or with a `sign` of -1 takes it away. In sums, order does not matter.
void count_row(TableView& table, const TableChanges& changes, const Row& row, std::int64_t sign) {
  if (row.empty()) return;
  const std::size_t width = std::min(row.size(), table.columns.size());
  std::uint64_t key = 0;
  for (std::size_t c = 0; c < width; ++c) {
    if (std::ranges::count(changes.key, changes.columns[c]) > 0)
      key = mix(key, hash_of(table.columns[c], row[c]));
  }
  RowShape shape(table.columns.size());
  for (std::size_t c = 0; c < width; ++c) {
    shape[c] = class_of(row[c]);
    table.columns[c].content += sign * mix(key, hash_of(table.columns[c], row[c]));
  }
  table.growth += sign;
  table.shapes[shape] += sign;
  if (table.shapes[shape] == 0) table.shapes.erase(shape);
}

Impact absorb_table(TableView& table, const TableChanges& changes) {
  const std::int64_t earlier_growth = table.growth;
  const std::vector<ColumnView> earlier = table.columns;
  for (const RowChange& change : changes.rows) {
    count_row(table, changes, change.before, -1);
    count_row(table, changes, change.after, 1);
  }
  Impact impact = Impact::none;
  const auto note = [&](bool related) {
    impact = std::max(impact, related ? Impact::related : Impact::unrelated);
  };
  if (table.growth != earlier_growth) note(table.related);
  for (std::size_t c = 0; c < earlier.size(); ++c) {
    if (table.columns[c].content != earlier[c].content) note(earlier[c].related);
  }
  return impact;
}

}  // namespace

StateView::StateView(const std::vector<std::string>& queries) : queries_(queries.begin(), queries.end()) {}

void StateView::add_database(const std::string& name, const Schema& schema) {
  for (const Table& table : schema.tables) {
    std::vector<SqlWords> readers;
    std::ranges::copy_if(queries_, std::back_inserter(readers),
                         [&](const SqlWords& query) { return query.has(table.name); });
    numbers_[{name, table.name}] = tables_.size();
    TableView& view = tables_.emplace_back(queries_.empty() || !readers.empty());
    for (const Column& column : table.columns) {
      const auto reads = [&](const SqlWords& query) { return query.has_column(column.name); };
      view.columns.push_back(
          {queries_.empty() || std::ranges::any_of(readers, reads), holds_a_time(column.name)});
    }
  }
}

void StateView::start_trail() {
  for (TableView& table : tables_) {
    table.growth = 0;
    table.shapes.clear();
    for (ColumnView& column : table.columns) column.content = 0;
  }
}

Impact StateView::absorb(const Delta& delta) {
  Impact impact = delta.paths.empty() && delta.keys.empty() ? Impact::none : Impact::unrelated;
  for (const TableChanges& changes : delta.tables) {
    const auto number = numbers_.find({changes.database, changes.table});
    impact = std::max(impact, number == numbers_.end() ? Impact::unrelated
                                                       : absorb_table(tables_[number->second], changes));
  }
  return tables_.empty() || delta.is_partial ? Impact::unknown : impact;
}

std::uint64_t StateView::hash() const {
  std::uint64_t hash = 0;
  for (const TableView& table : tables_) {
    for (const ColumnView& column : table.columns) hash = mix(hash, column.content);
  }
  return hash;
}

}  // namespace runabout
