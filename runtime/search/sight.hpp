// What guided search sees of the databases.
#pragma once

#include <cstdint>
#include <vector>

namespace runabout {

/// Flags and states keep their value, while amounts, ids and free text are all alike.
namespace cell_class {
enum : std::uint32_t { null = 0, zero = 1, one = 2, amount = 3, negative = 4, first_word = 8 };
}

struct ColumnSight {
  bool related = false;       ///< An invariant reads it.
  std::uint64_t content = 0;  ///< A hash of its values.
};

struct TableSight {
  bool related = false;
  std::size_t rows = 0;
  std::vector<ColumnSight> columns;

  /// For each row, the class of each cell.
  std::vector<std::vector<std::uint32_t>> shapes;
};

/// The same tables and columns in the same order for a whole run; none where nothing is watched.
using Sight = std::vector<TableSight>;

}  // namespace runabout
