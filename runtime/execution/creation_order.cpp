#include "execution/creation_order.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "support/ids.hpp"
#include "support/sql_words.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// A UUID is the same with and without its dashes. Empty for what is neither text nor bytes.
std::string name_of(const Value& cell) {
  return cell.as<std::string>() || cell.as<Blob>() ? replace_all(plain_text(cell), "-", "") : "";
}

bool is_generated(const Value& cell) {
  const auto* text = cell.as<std::string>();
  return text ? looks_random(*text) : cell.as<Blob>() != nullptr;
}

/// The new rows that have a generated key. One look does not say which came first, so their other cells do.
std::vector<const Row*> new_rows(const TableChanges& table) {
  std::multimap<std::string, const Row*> by_content;
  for (const auto& [before, after] : table.rows) {
    bool has_generated_key = false;
    std::string content;
    std::string codes;  // which may be random too, so they decide last
    for (std::size_t at = 0; before.empty() && at < after.size(); ++at) {
      if (!is_generated(after[at])) {
        const auto* text = after[at].as<std::string>();
        (text && without_ids(*text) == "{}" ? codes : content) += display(after[at]);
      } else if (table.key.empty() || std::ranges::count(table.key, table.columns[at]) > 0) {
        has_generated_key = true;
      }
    }
    if (has_generated_key) by_content.emplace(content + codes, &after);
  }
  std::vector<const Row*> rows;
  for (const auto& [content, row] : by_content) rows.push_back(row);
  return rows;
}

/// Numbers values from 1, as they first appear.
class Ages {
 public:
  void note(const Value& cell) {
    if (std::string name = name_of(cell); !name.empty()) ages_.emplace(std::move(name), ages_.size() + 1);
  }
  /// A query on the row's table may order by its key, and select any other cell.
  void note(const Row& row, bool is_queried) {
    for (const Value& cell : row) {
      if (is_queried || is_generated(cell)) note(cell);
    }
  }
  std::size_t of(const Value& cell) const {
    const auto found = ages_.find(name_of(cell));
    return found == ages_.end() ? 0 : found->second;
  }

 private:
  std::unordered_map<std::string, std::size_t> ages_;
};

}  // namespace

bool may_have_random_order(const Rows& found) {
  return found.rows.size() > 1 &&
         std::ranges::any_of(found.rows.back(), [](const Value& cell) { return !name_of(cell).empty(); });
}

bool sort_by_creation(Rows& found, std::string_view sql, std::span<const std::string> made_in_set_up,
                      std::span<const Delta> changes) {
  const SqlWords query(sql);
  Ages ages;
  std::set<std::string> random_columns;
  for (const std::string& id : made_in_set_up) ages.note(id);
  for (const Delta& delta : changes) {
    for (const TableChanges& table : delta.tables) {
      const bool is_queried = query.has(table.table);
      const std::vector<const Row*> rows = new_rows(table);
      if (is_queried && !rows.empty()) random_columns.insert(table.key.begin(), table.key.end());
      for (const Row* row : rows) ages.note(*row, is_queried);
    }
  }

  std::multimap<std::vector<std::size_t>, Row> by_age;
  for (const Row& row : found.rows) {
    std::vector<std::size_t> age;
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (age.emplace_back(ages.of(row[at])) == 0 || !is_generated(row[at])) continue;
      random_columns.insert({found.columns[at], std::to_string(at + 1)});
    }
    by_age.emplace(std::move(age), row);
  }

  const std::string folded = lower_case(fold_space(sql));
  if (const std::size_t clause = folded.rfind("order by "); clause != std::string::npos) {
    const SqlWords order(folded.substr(clause));
    if (std::ranges::none_of(random_columns, [&](const std::string& name) { return order.has(name); }))
      return false;
  }
  for (std::size_t at = 0; auto& [age, row] : by_age) found.rows[at++] = std::move(row);
  return !random_columns.empty();
}

}  // namespace runabout
