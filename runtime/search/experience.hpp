// What guided search has learned. It comes from lessons alone, so any worker can learn it again.
#pragma once

#include <memory>
#include <set>
#include <unordered_map>

#include "search/refusal_model.hpp"

namespace runabout {

/// How often a move has run in one circumstance.
struct Tally {
  float tries = 0;
  float effects = 0;
  float wear = 0;     ///< The tries, each by how much it has shown.
  float novelty = 1;  ///< Falls towards 0 with the wear.
};

/// What is known of a step, in whichever instance it ran.
struct Profile {
  double effects = 0;
  double refusals = 0;  ///< By the app, so not for want of a row.
  double failures = 0;
  double undone = 0;  ///< Summed over its effects.
  std::set<Hash> sites;
  std::set<Move> users;  ///< The steps that have had an effect on a row that it made.
  bool was_tried = false;
  bool lacked_a_row = false;  ///< When it last had no effect.
  bool draws = false;
  bool checks = false;
  bool sends_requests = false;
  bool writes = false;
  bool updates = false;
  bool cascades = false;
  bool related = false;  ///< It writes what an invariant reads.
  bool linked = false;   ///< It writes where a related step does.
  bool shares = false;   ///< It writes where any other step does.

  /// How likely it is to break something, next to a step that writes what an invariant reads.
  double risk() const;

  /// How likely its work is to matter to later steps, on the same scale.
  double bearing() const;

  /// Whether its work counts as part of the state. That of the others is only noise.
  bool matters() const;

  /// From 0 to 1: how much of a trail it spoils, by undoing work, blocking other steps or failing.
  double loss() const;

  /// The share of its tries that the app has accepted, from a hopeful start.
  double acceptance() const { return (effects + 1) / (effects + refusals + 1); }

  /// Whether it may act on something that we cannot see, such as the clock.
  bool is_opaque() const { return !writes && !sends_requests; }
  bool keeps_a_cache() const { return writes && sites.empty(); }  ///< It writes only files or keys.
  bool flips_a_flag() const { return updates && !draws; }
};

class Experience {
 public:
  explicit Experience(const Roster& roster);

  void learn(const Trial& seen);

  /// Makes it cheap to copy. Copies learn on their own, but are spoilt by the next call.
  void consolidate();

  /// A step that is known to write to tables has had none if it wrote nothing, unless it made checks.
  bool took_effect(const Trial& seen) const;

  const Profile& profile(Move move) const { return profiles_[step_of_[move]]; }

  /// Never 0: to accept what it has so far refused is one of the ways in which an app goes wrong.
  double chance_of_effect(Move move, std::span<const Hash> features) const;

  /// One for each move. Valid until more is learned.
  std::span<const Tally> tallies(Hash circumstance) const;

  /// The tables and columns that steps have written or searched, and whether a step that matters writes them.
  const std::unordered_map<Hash, bool>& sites() const { return sites_; }

  double executions() const { return executions_; }

 private:
  using Tallies = std::unordered_map<Hash, std::vector<Tally>>;

  void learn_change(Profile& step, const Change& change);
  void link_steps();
  void note_site(Hash site);

  std::vector<Move> step_of_;  // the same for each instance of a step
  std::vector<Profile> profiles_;
  std::vector<RefusalModel> refusals_;
  std::shared_ptr<Tallies> consolidated_ = std::make_shared<Tallies>();
  Tallies recent_;
  std::vector<Tally> untried_;
  std::unordered_map<Hash, bool> sites_;
  double executions_ = 0;
};

}  // namespace runabout
