// SQL and built-in invariants: the one query that each runs, and how its rows are put into words.
#pragma once

#include <functional>
#include <map>

#include "database/connection.hpp"
#include "execution/journey.hpp"

namespace runabout {

struct Violation {
  std::string key;  ///< Tells this row from others, whatever its values.
  std::string text;
};

/// The state in which each row was last seen, by key.
using States = std::map<std::string, Value>;

struct Findings {
  std::vector<Violation> violations;
  States states;  ///< For the next check to compare with.
};

struct Inspection {
  std::string sql;
  std::function<Findings(const Rows& rows, const States& before, bool is_baseline)> read;
};

/// What a built-in is called if the journey does not name it. Throws an input error for an incomplete spec.
std::string default_name(const InvariantCode& invariant);

/// Throws an input error for an unknown table, or one whose rows have no key.
Inspection prepare_inspection(const InvariantCode& invariant, Connection& database);

}  // namespace runabout
