// What a snapshot on a server records beside the copies of its tables. A stored format: see
// `snapshot_format`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "database/connection.hpp"

namespace runabout {

struct Manifest {
  Named definitions;  ///< Equal for equal schemas.
  Named inventory;    ///< What the engine needs to undo a change of schema.
  Named shadows;      ///< The quoted name of each table's copy, by the table's quoted name.
  Named signatures;   ///< By the table's quoted name. While one stays the same, so do the rows.
  Named counters;
  std::optional<std::int64_t> taken;  ///< In seconds since 1970. Release 0.1.0 did not say.

  std::string encode() const;

  /// Throws `DamagedSnapshot`.
  static Manifest decode(std::string_view text, const Address& database);
};

}  // namespace runabout
