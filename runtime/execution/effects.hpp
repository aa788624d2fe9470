// Whether the writes that steps sent really happened, by what changed in the app's stores.
#pragma once

#include "browser/browser.hpp"
#include "execution/noise.hpp"
#include "trail/trail.hpp"

namespace runabout {

/// For one trail.
class Effects {
 public:
  /// The references outlive it. Unless it `is_watching`, it never looks, and the app's answers alone decide.
  Effects(ChangeLog& changes, Noise& noise, bool is_watching)
      : changes_(changes), noise_(noise), is_watching_(is_watching) {}

  /// The journey has run SQL of its own, whose changes are not the app's.
  void note_statement() { has_own_changes_ = true; }
  void look_at_own_changes();

  void begin_step();
  void note_response(const Reply& reply, bool is_the_steps_own);
  bool latest_request_wrote() const { return !noise_.explains_bounce(of_latest_request_); }

  /// What landed while the app was waited for: during a step's invariants, and at the end of the trail.
  void note_change(const Footprint& changed);
  void note_after_steps(const Footprint& changed) { add(after_steps_, changed); }

  /// The app accepted a write of the execution at that position, which has now ended.
  void note_accepted_writes(std::size_t position);

  bool any_accepted() const { return !of_writing_steps_.empty(); }

  /// Whether more than noise has changed since the first write, or may have done so unseen.
  bool any_shown() const;

  /// Once the trail is over, when most is known about noise.
  void judge(Outcome& outcome) const;

 private:
  /// Changes that came late or out of sight give every step the benefit of the doubt.
  bool may_be_anyones() const;

  ChangeLog& changes_;
  Noise& noise_;
  bool is_watching_;
  bool has_own_changes_ = false;
  bool has_written_ = false;
  bool step_has_written_ = false;
  Footprint of_latest_request_;
  Footprint of_step_;        // from its first write on
  Footprint since_writing_;  // the same for the trail
  Footprint after_steps_;
  std::map<std::size_t, Footprint> of_writing_steps_;  // by position
};

}  // namespace runabout
