// What happens to a failure once it is found: it is shrunk, confirmed, and explained if it comes and goes.
#pragma once

#include "run/search.hpp"
#include "shrink/shrinker.hpp"

namespace runabout {

class Investigation {
 public:
  Investigation(const Settings& settings, const Roster& roster, LanePool& pool, Progress& progress,
                FoundFailure found);

  /// False if an earlier trail's late write caused it. If it throws, the rest still tells what is known.
  /// `passed` are trails that passed earlier in the run.
  bool run(std::span<const Plan> passed);

  /// For one that was set aside: another trail of its group that still fails, if any.
  std::optional<FoundFailure> next_of_its_group();

  const FoundFailure& found() const { return found_; }
  const Shrunk& shrunk() const { return shrunk_; }
  const std::optional<Reproduction>& reproduction() const { return reproduction_; }

 private:
  /// How the probes of a shrink are played.
  struct ProbePolicy {
    int tries = 1;
    bool patient = false;
    bool fresh_app = false;
  };

  bool shrinks_and_stands(std::span<const Plan> passed);
  bool is_confirmed();
  void shrink_with(const ProbePolicy& policy);
  Outcome probe(const Plan& plan, const ProbePolicy& policy);
  bool replay_in_detail(bool on_fresh_app, Purpose purpose);
  bool returns(const Plan& plan, bool on_fresh_app);

  /// False if it is set aside.
  bool diagnose(std::span<const Plan> passed);
  Reproduction sample(const Plan& plan, int attempts, bool on_fresh_app);
  Outcome watch(Plan plan);
  void adopt(const Outcome& failing);
  bool came_from_an_earlier_trail(const Outcome& earlier, const Outcome& alone) const;
  std::optional<Reproduction> look_for_leak(std::span<const Plan> passed);
  bool needs_previous_trail();
  void explain_unreliable();

  const Failure& target() const { return *found_.outcome.failure; }

  const Settings& settings_;
  const Roster& roster_;
  LanePool& pool_;
  Progress& progress_;
  FoundFailure found_;
  Plan original_;
  Shrunk shrunk_;
  std::optional<Reproduction> reproduction_;
};

}  // namespace runabout
