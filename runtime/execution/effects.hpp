// Whether the writes that steps sent really happened, by what changed in the app's stores.
#pragma once

#include <set>

#include "browser/browser.hpp"
#include "state/change_log.hpp"
#include "trail/trail.hpp"

namespace runabout {

/// What merely looking at the app changes: sessions, caches, view counts.
class PageViews {
 public:
  /// After a write, what lands may be that write's late part, so it counts only if most views bring it.
  void note(const Footprint& changed, bool follows_a_write);

  bool explain(const Footprint& changed) const;

 private:
  bool explain(const Site& site) const;

  std::set<Site> certain_;
  std::uint64_t views_ = 0;
  Footprint views_that_changed_;
};

/// For one trail.
class Effects {
 public:
  /// The references outlive it. Unless it `is_watching`, it never looks, and the app's answers alone decide.
  Effects(ChangeLog& changes, PageViews& page_views, bool is_watching)
      : changes_(changes), page_views_(page_views), is_watching_(is_watching) {}

  /// The journey has run SQL of its own, whose changes are not the app's.
  void note_statement() { has_own_changes_ = true; }
  void look_at_own_changes();

  void begin_step() { of_step_.clear(); }
  void note_response(const Reply& reply, bool is_the_steps_own);
  bool latest_request_wrote() const { return !page_views_.explain(of_latest_request_); }

  /// What landed while the app was waited for: during a step's invariants, and at the end of the trail.
  void note_late(const Footprint& changed);
  void note_after_steps(const Footprint& changed) { add(after_steps_, changed); }

  /// The app accepted a write of the execution at that position, which has now ended.
  void note_accepted_writes(std::size_t position);

  bool any_accepted() const { return !of_writing_steps_.empty(); }

  /// Whether any of them has changed more than page views do, or may have done so unseen.
  bool any_shown() const;

  /// Once the trail is over, when most is known about page views.
  void judge(Outcome& outcome) const;

 private:
  /// Changes that came late or out of sight give every step the benefit of the doubt.
  bool may_be_anyones() const;

  ChangeLog& changes_;
  PageViews& page_views_;
  bool is_watching_;
  bool has_own_changes_ = false;
  bool has_written_ = false;
  bool any_change_ = false;
  Footprint of_latest_request_;
  Footprint of_step_;
  Footprint after_steps_;
  std::map<std::size_t, Footprint> of_writing_steps_;  // by position
};

}  // namespace runabout
