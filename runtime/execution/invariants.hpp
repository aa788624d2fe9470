// Checks every instance's invariants in a trail.
#pragma once

#include <unordered_map>

#include "execution/trail_state.hpp"
#include "invariants/inspection.hpp"
#include "invariants/monitor.hpp"

namespace runabout {

class Invariants {
 public:
  /// Prepares each query once, for all trails.
  Invariants(const std::vector<const Journey*>& journeys, WorkerState& worker);

  /// What they read, for guided search. Empty if a callback may read anything.
  std::vector<std::string> queries();

  /// Those in SQL, on the data as it is now. What is declared `from_start` is left to fail.
  WrongRows find_wrong_rows();

  /// Those rows will fail no trail.
  void tolerate(const WrongRows& rows);

  /// Forgets the last trail, and checks those that are `from_start`. What breaks goes to the trail's tracker.
  void check_at_start(TrailState& state);
  void check_after(TrailState& state, Move move);

  /// Checks once more those that are SQL or declared `eventually`.
  void check_again(TrailState& state, Move last);
  bool any_can_be_asked_again() const;

 private:
  /// One invariant of one instance.
  struct Entry {
    const Journey* journey;
    std::uint32_t instance;
    std::uint32_t number;
    InvariantMonitor monitor;
    std::vector<Violation> wrong_at_start;

    const InvariantCode& code() const { return journey->invariants[number]; }
    const InvariantDeclaration& declared() const { return journey->declaration.invariants[number]; }
  };

  /// Null for a callback.
  const Inspection* inspection_of(const Entry& entry);
  void check(TrailState& state, std::optional<Move> move, const std::function<bool(const Entry&)>& is_due);
  void note_what_stays_wrong(const Entry& entry);

  WorkerState& worker_;
  std::unordered_map<const InvariantCode*, Inspection> inspections_;
  std::vector<Entry> entries_;
};

}  // namespace runabout
