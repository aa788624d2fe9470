// Foreign keys, triggers and rules stand in the way of putting rows back. Only a superuser may switch them
// all off, so an owner sets aside those that matter, inside the transaction that restores.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "database/postgres/connection.hpp"

namespace runabout {

class Guards {
 public:
  /// Quoted names of tables.
  using Tables = std::set<std::string>;

  explicit Guards(PostgresConnection& connection);

  /// `script`, between statements that lift and reinstate whatever would meddle with truncating and refilling
  /// `refilled`, or with deleting from `pruned` rows to which no remaining row refers.
  std::string around(const std::string& script, const Tables& refilled, const Tables& pruned) const;

 private:
  enum class Kind { foreign_key, row_trigger, other };

  struct Guard {
    Kind kind;
    Tables tables;
    std::string lift;
    std::string reinstate;
  };

  std::vector<Guard> guards_;
};

}  // namespace runabout
