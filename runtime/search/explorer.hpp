// Guided search: chooses steps and values from what earlier trails have shown.
#pragma once

#include <memory>

#include "search/chooser.hpp"
#include "search/sight.hpp"

namespace runabout {

class Explorer {
 public:
  /// `sight` is kept current by the caller: it shows the databases as they are whenever a step is chosen.
  Explorer(const Roster& roster, const Sight& sight, std::int64_t min_length);
  ~Explorer();

  /// For one trail, which must be concluded before the next.
  std::unique_ptr<Chooser> chooser(std::int64_t seed);
  void conclude(const Outcome& outcome);

 private:
  struct Knowledge;
  std::unique_ptr<Knowledge> knowledge_;
};

}  // namespace runabout
