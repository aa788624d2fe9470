// What the set-up leaves for an instance to start every trail with.
#pragma once

#include <map>

#include "browser/accounts.hpp"
#include "invariants/check_result.hpp"

namespace runabout {

struct SetUpState {
  std::map<std::string, Value, std::less<>> memory;
  BrowserState browser;
  std::vector<std::string> generated_ids;  ///< That the app gave in answer to its writes, in order.
};

/// For each invariant of a run in turn, the rows that break it before any step.
using WrongRows = std::vector<std::vector<Violation>>;

/// What a lane's first worker finds out for those that follow it.
struct Beginning {
  std::vector<SetUpState> instances;
  std::optional<WrongRows> wrong_rows;
};

}  // namespace runabout
