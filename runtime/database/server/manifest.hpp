// What a snapshot on a server records beside the copies of its tables. A stored format: see
// `snapshot_format`.
#pragma once

#include <string>
#include <string_view>

#include "database/cells.hpp"

namespace runabout {

struct Manifest {
  Named definitions;  ///< Equal for equal schemas.
  Named inventory;    ///< What the engine needs to undo a change of schema.
  Named shadows;      ///< The quoted name of each table's copy, by the table's quoted name.
  Named signatures;   ///< By the table's quoted name. While one stays the same, so do the rows.
  Named counters;

  std::string encode() const;
  static Manifest decode(std::string_view text);
};

}  // namespace runabout
