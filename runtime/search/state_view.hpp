// What guided search and shrinking see of the app's state: how the trail so far has changed each table.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "database/schema.hpp"
#include "state/delta.hpp"
#include "support/sql_words.hpp"
#include "trail/trail.hpp"

namespace runabout {

/// Flags and states keep their value, while amounts, ids and free text are all alike.
namespace cell_class {
enum : std::uint32_t { null = 0, zero = 1, one = 2, amount = 3, negative = 4, first_word = 8 };
}

/// The class of each cell of a row.
using RowShape = std::vector<std::uint32_t>;

struct ColumnView {
  bool related = false;       ///< An invariant reads it.
  bool holds_time = false;    ///< It differs from run to run, and would keep a seed from repeating.
  std::uint64_t content = 0;  ///< A hash of its changes; 0 if there are none.
};

struct TableView {
  bool related = false;
  std::int64_t growth = 0;  ///< In rows.
  std::vector<ColumnView> columns;
  std::map<RowShape, std::int64_t> shapes;  ///< How many more rows of each there are, or fewer. Never 0.
};

class StateView {
 public:
  /// A column is related if one of `queries` names it and its table; with no queries, all are.
  explicit StateView(const std::vector<std::string>& queries);

  /// Call it for each before the first trail.
  void add_database(const std::string& name, const Schema& schema);

  /// The same tables and columns in the same order for a whole run; none where nothing is watched.
  const std::vector<TableView>& tables() const { return tables_; }

  void start_trail();

  /// Takes in what a step changed, and says how much that matters.
  Impact absorb(const Delta& delta);

  /// Equal for equal rows; 0 if no table is watched.
  std::uint64_t hash() const;

 private:
  std::vector<SqlWords> queries_;
  std::vector<TableView> tables_;
  std::map<std::pair<std::string, std::string>, std::size_t> numbers_;  // by database and table
};

}  // namespace runabout
