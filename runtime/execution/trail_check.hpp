// Ties one check of one invariant to the trail.
#pragma once

#include "execution/trail_state.hpp"
#include "invariants/inspection.hpp"
#include "invariants/monitor.hpp"

namespace runabout {

/// The error, with the invariant's name and place before it.
Error naming(const InvariantDeclaration& declared, const Error& error);

class TrailCheck final : public CheckHost {
 public:
  /// Waits count from `step_ended`, so that invariants that break together share one.
  TrailCheck(TrailState& state, const Activity& activity, const Inspection* inspection, Instant step_ended);

  CheckResult look(const States& before) override;
  Duration settle() override;
  bool has_late_write() override;
  void note_waited(bool has_passed) override;
  bool note_if_known(const TrailFailure& violation) override;

 private:
  Suspect suspect() const;
  Duration waited() const;
  CheckResult run_query(const States& before);
  CheckResult run_callback();

  TrailState& state_;
  WorkerState& worker_;
  Activity activity_;
  const Inspection* inspection_;
  Instance& instance_;
  const InvariantCode& code_;
  const InvariantDeclaration& declared_;
  Instant step_ended_;
  bool is_waiting_ = false;
};

}  // namespace runabout
