// What guided search learns from a trail, as plain values that pass from one worker to the others.
#pragma once

#include <deque>
#include <vector>

#include "trail/trail.hpp"

namespace runabout {

using Hash = std::uint64_t;

/// Something that was so when a step ran, such as "a label had been added" or "its first draw was the
/// lowest".
struct Circumstance {
  Hash id = 0;
  float weight = 1;  ///< How much it counts.
};

/// What an execution changed.
struct Change {
  Impact impact = Impact::unknown;
  std::vector<Hash>
      sites;  ///< The columns that it updated, and the tables that it added rows to or took from.
  bool updates = false;
  bool cascades = false;  ///< It removed rows of several tables.
  float undone = 0;       ///< The share of the trail's work that it took back.
};

/// One execution, and what came of it.
struct Trial {
  Move move = 0;
  bool refused = false;
  bool found_no_row = false;
  bool failed = false;
  bool drew = false;
  bool checked = false;
  bool sent_requests = false;
  std::vector<Circumstance> met;
  std::vector<Hash> features;  ///< Of the state before it; if it found no row, only what its query reads.
  std::vector<Hash> searched;  ///< The tables in which it found none.
  std::vector<Move> makers;    ///< Of the rows that it picked.
  Change change;
};

using Lesson = std::vector<Trial>;

/// The lessons of a run in the order of its plans, kept by the supervisor for its workers.
class Lessons {
 public:
  void add(Lesson lesson);

  /// Those that a worker has not had, as far as they are still kept. `taught` starts at 0, and is moved on.
  std::vector<Lesson> take(std::uint64_t& taught) const;

 private:
  std::deque<Lesson> kept_;
  std::uint64_t added_ = 0;
  std::size_t trials_ = 0;
};

/// For a trail that its worker did not survive: all that is known is which step it died in.
Lesson lesson_from_crash(const Trail& trail);

}  // namespace runabout
