// Looks at the databases after each step, for guided search and shrinking.
#pragma once

#include "database/connection.hpp"
#include "search/sight.hpp"
#include "trail/trail.hpp"

namespace runabout {

class Watch {
 public:
  /// Chooses tables by their size and never by timing, so that a seed repeats. A column is related if one of
  /// `queries` names it and its table; with no queries, all are.
  Watch(const std::vector<Connection*>& databases, const std::vector<std::string>& queries);

  const Sight& sight() const { return sight_; }

  /// Reads the tables again, and says how they differ from the last look.
  Impact look();

  /// A hash of all that it sees, or 0 if that is nothing.
  std::uint64_t state() const;

 private:
  struct Watched {
    Connection* database;
    std::string query;
    std::vector<bool> only_null_matters;  // for each column
  };

  bool anything_written();
  static Impact reread(const Watched& watched, TableSight& table);

  std::vector<Connection*> databases_;
  std::vector<std::optional<std::uint64_t>> marks_;
  std::vector<Watched> tables_;
  Sight sight_;
  bool sees_all_tables_ = true;
  bool sees_all_related_ = true;
};

}  // namespace runabout
