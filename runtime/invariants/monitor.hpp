// Checks one invariant along a trail, patiently where the app may still be writing.
#pragma once

#include <set>

#include "invariants/check_result.hpp"
#include "invariants/definition.hpp"
#include "support/timer.hpp"

namespace runabout {

/// Whoever one check is made for.
class CheckHost {
 public:
  virtual ~CheckHost() = default;

  virtual CheckResult look(const States& before) = 0;

  /// Lets the app finish its work, and gives how much longer a violation may then take to pass by itself.
  virtual Duration settle() = 0;

  /// Whether one has landed since the last call.
  virtual bool has_late_write() = 0;

  /// What came of the wait.
  virtual void note_waited(bool has_passed) = 0;

  /// Whether it is a known failure, which does not fail the trail.
  virtual bool note_if_known(const TrailFailure& violation) = 0;
};

class InvariantMonitor {
 public:
  explicit InvariantMonitor(const InvariantDefinition& invariant);

  /// A callback may keep state, so that a second call could pass for that reason alone. Unless it is
  /// `eventually`, only a late write gets it another.
  bool can_be_asked_again() const { return can_be_asked_again_; }

  /// Those rows were wrong before it.
  void start_trail(const std::vector<Violation>& tolerated = {});

  bool tolerates(const Violation& violation) const { return tolerated_.contains(violation.key); }

  /// Throws `TrailFailure` for a violation that is new, does not pass and is not known.
  void check(CheckHost& host, Timer& timer);

 private:
  CheckResult look_patiently(CheckHost& host, Timer& timer) const;
  std::vector<std::string> new_violations(const CheckResult& result) const;

  Duration eventually_;
  bool can_be_asked_again_;
  States states_;
  std::multiset<std::string> tolerated_;  // rows that were wrong at the start, or after a known failure
};

/// The first few, a line each.
std::string summarise(std::vector<std::string> rows);

/// A callback has no rows, so its check and the message, without the values under it, stand for one.
CheckResult result_of_failed_callback(const TrailFailure& failed);

}  // namespace runabout
