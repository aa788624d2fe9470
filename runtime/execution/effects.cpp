#include "execution/effects.hpp"

#include <algorithm>

namespace runabout {

void Effects::look_at_own_changes() {
  if (is_watching_ && std::exchange(has_own_changes_, false)) changes_.look();
}

void Effects::begin_step() {
  step_has_written_ = false;
  of_step_.clear();
}

void Effects::note_response(const Reply& reply, bool is_the_steps_own) {
  if (!is_watching_) return;
  const Footprint changed = changes_.look();
  const int status = reply.exchange.response.status;
  if (!reply.exchange.request.is_safe()) {
    reply.is_preparatory ? noise_.note_login(changed) : noise_.note_write(changed);
  } else if (status >= 200 && status < 300) {  // a GET that redirects is often a link that does something
    noise_.note_page_view(changed, has_written_);
  }
  if (reply.is_preparatory) return;
  of_latest_request_ = changed;
  const bool may_have_written = reply.is_to_write && (status < 400 || !noise_.explains(changed));
  has_written_ |= may_have_written;
  step_has_written_ |= may_have_written && is_the_steps_own;
  note_change(changed);
}

void Effects::note_change(const Footprint& changed) {
  if (has_written_) add(since_writing_, changed);
  if (step_has_written_) add(of_step_, changed);
}

void Effects::note_accepted_writes(std::size_t position) {
  if (is_watching_) of_writing_steps_[position] = of_step_;
}

bool Effects::may_be_anyones() const { return changes_.is_partial() || !noise_.explains(after_steps_); }

bool Effects::any_shown() const { return may_be_anyones() || !noise_.explains(since_writing_); }

void Effects::judge(Outcome& outcome) const {
  outcome.writes = {of_writing_steps_.size(), any_accepted() && any_shown()};
  if (may_be_anyones()) return;
  for (const auto& [position, changed] : of_writing_steps_) {
    Execution& execution = outcome.trail.executions[position];
    const bool is_left_for_later = std::ranges::count(execution.statuses, 202) > 0;
    if (is_left_for_later || !noise_.explains(changed)) continue;
    execution.no_effect = changed.empty() ? "changed nothing" : "changed only what page views do";
  }
}

}  // namespace runabout
