// How a guided trail ends: with the steps that delete from several tables. Each meets all the work that
// stands, and there is no later step for it to spoil.
#pragma once

#include "search/chooser.hpp"
#include "search/situation.hpp"
#include "trail/stream.hpp"

namespace runabout {

class Closing {
 public:
  /// `random` outlives it.
  Closing(const Roster& roster, const Experience& experience, Stream& random);

  /// Empty at the end of the trail. `has_worked` is about the step that it gave last.
  std::optional<Move> next(const Position& position, const Situation& now, bool has_worked);

 private:
  Stream& random_;
  std::vector<Move> waiting_;  // the last comes first
  std::optional<Move> latest_;
};

}  // namespace runabout
