#include "run/investigation.hpp"

#include <algorithm>

namespace runabout {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_confirming = 3s;

/// Ends a shrink that has nothing to show for its first replays, if the failure does not return either.
struct Unconfirmed {};
constexpr std::size_t replays_before_doubt = 12;

struct TimeIsUp {};

}  // namespace

Investigation::Investigation(const Settings& settings, const Roster& roster, LanePool& pool,
                             Progress& progress, std::span<const Plan> passed, FoundFailure found)
    : settings_(settings),
      roster_(roster),
      pool_(pool),
      progress_(progress),
      passed_(passed),
      found_(std::move(found)),
      original_(found_.outcome.trail.as_played(Purpose::probe)),
      shrunk_(unshrunk(found_.outcome)) {}

void Investigation::narrow() {
  if (!found_.outcome.shrinkable || found_.outcome.error) return;
  // A replay was asked for: it has been played, in detail if it failed where it did before.
  const bool is_replay = settings_.search.kind == SearchKind::trail && !settings_.shrink;
  if (is_replay && original_.executions.size() == settings_.search.trail->artifact.steps.size()) return;
  shrink_and_repeat();
}

void Investigation::confirm_together(std::span<Investigation> all, LanePool& pool) {
  std::vector<Investigation*> due;
  for (Investigation& each : all) {
    if (each.stage_ == Stage::returned && !each.reproduction_) due.push_back(&each);
  }
  const auto replay_all = [&](const std::function<Plan(const Investigation&)>& plan_of) {
    std::vector<Plan> plans(due.size());
    std::ranges::transform(due, plans.begin(), [&](const Investigation* each) { return plan_of(*each); });
    pool.freshen(plans.size());
    std::vector<Outcome> outcomes = pool.play(plans);
    for (std::size_t at = 0; at < due.size(); ++at) {
      if (!due[at]->shows_in(outcomes[at])) return std::vector<Outcome>();
    }
    return outcomes;
  };
  if (due.size() < 2) return;
  // If state leaks, one may fail only for what another has left, so those that share a process go both ways.
  if (due.size() > pool.size() && replay_all([](const auto& each) { return each.shrunk_.plan; }).empty())
    return;
  std::ranges::reverse(due);
  std::vector<Outcome> outcomes = replay_all(&Investigation::last_replay);
  for (std::size_t at = 0; at < outcomes.size(); ++at) due[at]->take_details(std::move(outcomes[at]));
}

bool Investigation::conclude() {
  if (stage_ == Stage::as_found) return true;
  const bool has_stood = stands();
  if (!has_stood && was_presumed() && passes_in_time()) {
    stage_ = Stage::lagged;
    return true;
  }
  // What the replays teach about late writes puts those before it in doubt.
  if (lateness() != lateness_) {
    if (!has_stood) go_back_to_first();
    shrink_and_repeat();
  }
  return stands() || may_be_a_leftover() || diagnose();
}

bool Investigation::was_presumed() const {
  return contains(pool_.traits().late_writes.presumed, {target().name, target().step});
}

bool Investigation::passes_in_time() {
  return !returns(found_.outcome.trail.as_played(Purpose::confirm), false) &&
         pool_.traits().late_writes.lags.contains(target().name);
}

/// A shorter trail of the group may only have lagged.
void Investigation::go_back_to_first() {
  if (!found_.first) return;
  const Outcome outcome = probe(*found_.first, {});
  if (!outcome.fails_like(target())) return;
  adopt(outcome);
  found_.first.reset();
}

std::optional<FoundFailure> Investigation::next_of_its_group() {
  while (!found_.others.empty()) {
    Outcome outcome = pool_.play(found_.others.back());
    found_.others.pop_back();
    if (outcome.failure) return FoundFailure{std::move(outcome), {}, found_.requests_to_find};
  }
  return std::nullopt;
}

Investigation::Lateness Investigation::lateness() const {
  const LateWrites& late = pool_.traits().late_writes;
  return {late.delay, late.lags.contains(target().name)};
}

void Investigation::shrink_and_repeat() {
  progress_ = {.stage = Progress::Stage::shrinking, .length = original_.executions.size()};
  lateness_ = lateness();
  stage_ = Stage::in_doubt;
  needs_used_process_ = false;
  reproduction_.reset();
  try {
    shrink_with({});
  } catch (const Unconfirmed&) {
    return;
  }
  if (!returns_every_time()) return;
  reproduction_ = look_for_leak();
  stage_ = Stage::returned;
}

/// Gives it a fresh process of its own, if that is all that it lacks.
bool Investigation::stands() {
  if (stage_ == Stage::returned && !take_details(probe(last_replay(), {.fresh_app = true}))) {
    stage_ = Stage::in_doubt;
    needs_used_process_ = true;
    reproduction_.reset();
  }
  return stage_ == Stage::confirmed;
}

/// Shrink candidates that failed count, and so does the detailed replay to come.
bool Investigation::returns_every_time() {
  if (target().kind == FailureKind::timeout) return true;  // each replay would cost a whole timeout
  std::size_t more = settings_.confirmations - std::min(settings_.confirmations, shrunk_.reproductions + 1);
  if (shrunk_.contradicted) more = std::max<std::size_t>(more, 5);
  for (const Instant start = now(); more > 0 && now() - start < longest_confirming;) {
    const std::vector<Plan> plans(std::min(more, pool_.size()), shrunk_.plan);
    more -= plans.size();
    for (Outcome& outcome : pool_.play(plans)) {
      if (!shows_in(outcome)) return false;
    }
  }
  return true;
}

void Investigation::shrink_with(const ProbePolicy& policy) {
  const std::size_t earlier_replays = shrunk_.replays;
  shrunk_ = unshrunk(found_.outcome);
  shrunk_.replays = earlier_replays;
  if (!settings_.shrink) return;

  bool has_returned = policy.patient;
  const Replay replay = [&](std::span<const Plan> plans) {
    if (now() >= settings_.shrinks_until) throw TimeIsUp();
    if (!has_returned && shrunk_.reproductions == 0 &&
        shrunk_.replays >= earlier_replays + replays_before_doubt) {
      has_returned = returns(original_, false);
      if (!has_returned) throw Unconfirmed();
    }
    progress_.done = shrunk_.replays;
    progress_.share_done =
        static_cast<double>(shrunk_.replays) / static_cast<double>(settings_.shrink_budget);
    progress_.length = shrunk_.plan.executions.size();
    return policy.patient ? std::vector{probe(plans.front(), policy)} : pool_.play(plans);
  };
  try {
    shrink(shrunk_, roster_, replay,
           {settings_.shrink_budget, policy.patient ? 1 : pool_.size(), settings_.search.keep_going});
  } catch (const TimeIsUp&) {
    shrunk_.was_tried = shrunk_.budget_spent = true;
  }
}

bool Investigation::shows_in(Outcome& outcome) const {
  outcome.lead_with(target());
  return outcome.fails_like(target());
}

Outcome Investigation::probe(const Plan& plan, const ProbePolicy& policy) {
  for (int tries = 1;; ++tries) {
    if (policy.fresh_app) pool_.freshen(1);
    Outcome outcome = pool_.play(plan);
    if (shows_in(outcome) || outcome.error || tries >= policy.tries) return outcome;
  }
}

Plan Investigation::in_detail(Purpose purpose) const {
  Plan plan = shrunk_.plan;
  plan.purpose = purpose;
  plan.detailed = true;
  return plan;
}

/// Any trail but the one that had the long wait may only lag, where that one stayed wrong.
Plan Investigation::last_replay() const {
  const bool has_had_long_wait =
      !found_.first && !was_presumed() && shrunk_.plan.executions == original_.executions;
  return in_detail(has_had_long_wait ? Purpose::probe : Purpose::confirm);
}

/// False if that replay did not fail.
bool Investigation::take_details(Outcome outcome) {
  if (!outcome.fails_like(target())) return false;
  stage_ = Stage::confirmed;
  if (outcome.trail.executions.size() < shrunk_.plan.executions.size())
    shrunk_.plan.executions.resize(outcome.trail.executions.size());
  shrunk_.outcome = std::move(outcome);
  return true;
}

bool Investigation::returns(const Plan& plan, bool on_fresh_app) {
  return probe(plan, {.fresh_app = on_fresh_app}).fails_like(target());
}

}  // namespace runabout
