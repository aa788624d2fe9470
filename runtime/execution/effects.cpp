#include "execution/effects.hpp"

#include <algorithm>

namespace runabout {

void PageViews::note(const Footprint& changed, bool follows_a_write) {
  ++views_;
  for (const auto& [site, count] : changed) {
    ++views_that_changed_[site];
    if (!follows_a_write) certain_.insert(site);
  }
}

bool PageViews::explain(const Footprint& changed) const {
  // A table whose rows come with page views is theirs as a whole.
  return std::ranges::all_of(
      changed, [&](const auto& each) { return explain(each.first) || explain(Site{each.first.table}); });
}

bool PageViews::explain(const Site& site) const {
  const auto found = views_that_changed_.find(site);
  return certain_.contains(site) || (found != views_that_changed_.end() && 2 * found->second > views_);
}

void Effects::look_at_own_changes() {
  if (is_watching_ && std::exchange(has_own_changes_, false)) changes_.look();
}

void Effects::note_response(const Reply& reply, bool is_the_steps_own) {
  if (!is_watching_) return;
  const Footprint changed = changes_.look();
  any_change_ |= !changed.empty();
  // A GET that redirects is often a link that does something.
  if (reply.exchange.request.is_safe() && reply.exchange.response.status < 300)
    page_views_.note(changed, has_written_);
  if (reply.is_preparatory) return;
  has_written_ |= reply.is_to_write && reply.exchange.response.status < 400;
  of_latest_request_ = changed;
  if (is_the_steps_own) add(of_step_, changed);
}

void Effects::note_late(const Footprint& changed) {
  any_change_ |= !changed.empty();
  add(of_step_, changed);
}

void Effects::note_accepted_writes(std::size_t position) {
  if (is_watching_) of_writing_steps_[position] = of_step_;
}

bool Effects::may_be_anyones() const { return changes_.is_partial() || !page_views_.explain(after_steps_); }

bool Effects::any_shown() const {
  return may_be_anyones() || std::ranges::any_of(of_writing_steps_, [&](const auto& each) {
           return !page_views_.explain(each.second);
         });
}

void Effects::judge(Outcome& outcome) const {
  outcome.writes = {of_writing_steps_.size(), any_change_ || !after_steps_.empty() || changes_.is_partial()};
  if (may_be_anyones()) return;
  for (const auto& [position, changed] : of_writing_steps_) {
    Execution& execution = outcome.trail.executions[position];
    const bool is_left_for_later = std::ranges::count(execution.statuses, 202) > 0;
    if (is_left_for_later || !page_views_.explain(changed)) continue;
    execution.no_effect = changed.empty() ? "changed nothing" : "changed only what page views do";
  }
}

}  // namespace runabout
