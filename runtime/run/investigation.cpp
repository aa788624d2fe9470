#include "run/investigation.hpp"

#include <algorithm>
#include <cmath>

namespace runabout {
namespace {

using namespace std::chrono_literals;

constexpr int sample_size = 10;
constexpr Duration longest_sample = 20s;
constexpr std::size_t confirmations = 8;
constexpr Duration longest_confirming = 3s;

constexpr std::string_view leakage =
    "State leaks between trails, through something that the reset does not cover (a cache, sessions, files, "
    "a "
    "static in the plugin); add --restart-app, --after-reset or --dir.";

/// Ends a shrink that has nothing to show for its first replays, if the failure does not return either.
struct Unconfirmed {};
constexpr std::size_t replays_before_doubt = 12;

const char* flakiness(bool on_fresh_processes, bool has_app) {
  if (!has_app) return "The journey does not do the same each time; take all randomness from its context.";
  if (on_fresh_processes) return "It varies on fresh app processes too, so the app or the journey is flaky.";
  return "The app is flaky, or state leaks between trails; with --app, runabout can tell which.";
}

/// Enough to miss a failure that comes that often only once in twenty times.
int tries_for(const Reproduction& seen) {
  if (seen.reproduced == seen.attempts) return 2;
  const double miss = 1 - (static_cast<double>(seen.reproduced) / seen.attempts);
  return std::clamp(static_cast<int>(std::ceil(std::log(0.05) / std::log(miss))), 2, 15);
}

bool has_steps_of(const Plan& whole, const Plan& part) {
  auto next = part.executions.begin();
  for (const PlannedExecution& each : whole.executions) {
    if (next != part.executions.end() && next->move == each.move) ++next;
  }
  return next == part.executions.end();
}

/// Whether, in what the query reads, the failing trail differs from its clean replay by late writes alone.
bool differs_by_late_writes(Footprint failing, Footprint clean, const Footprint& late,
                            const SqlWords& query) {
  Footprint either = failing;
  add(either, clean);
  bool has_surplus = false;
  for (const auto& [site, count] : either) {
    if (!site.is_read_by(query) || failing[site] == clean[site]) continue;
    if (failing[site] < clean[site] || !late.contains(site)) return false;
    has_surplus = true;
  }
  return has_surplus;
}

}  // namespace

Investigation::Investigation(const Settings& settings, const Roster& roster, LanePool& pool,
                             Progress& progress, FoundFailure found)
    : settings_(settings),
      roster_(roster),
      pool_(pool),
      progress_(progress),
      found_(std::move(found)),
      original_(found_.outcome.trail.as_played(Purpose::probe)),
      shrunk_(unshrunk(found_.outcome)) {}

bool Investigation::run(std::span<const Plan> passed) {
  if (!found_.outcome.shrinkable || found_.outcome.error) return true;
  // A replay was asked for: it has been played, in detail if it failed where it did before.
  const bool is_replay = settings_.search.kind == SearchKind::trail && !settings_.shrink;
  if (is_replay && original_.executions.size() == settings_.search.trail->artifact.steps.size()) return true;

  progress_ = {.stage = Progress::Stage::shrinking, .length = original_.executions.size()};
  // What the replays teach about late writes puts those before it in doubt.
  const LateWrites& late = pool_.traits().late_writes;
  const auto known = [&] { return std::pair(late.delay, late.lags.contains(target().name)); };
  const auto known_before = known();
  bool stands = shrinks_and_stands(passed);
  if (known() != known_before) stands = shrinks_and_stands(passed);

  if (stands) return true;

  // Only an invariant in SQL says what it reads, and so can be cleared by the changes.
  if (!target().query.empty() && found_.previous && settings_.target.state.restores()) {
    const Outcome earlier = watch(*found_.previous);
    const Outcome alone = watch(original_);
    if (earlier.fails_like(target()) || alone.fails_like(target())) {
      adopt(alone.fails_like(target()) ? alone : earlier);  // the late write is itself the bug
      if (shrinks_and_stands(passed)) return true;
    } else if (!alone.failure && came_from_an_earlier_trail(earlier, alone)) {
      std::erase_if(pool_.traits().late_writes.lasting,
                    [&](const Suspect& each) { return each.invariant == target().name; });
      return false;
    }
  }
  explain_unreliable();
  return true;
}

std::optional<FoundFailure> Investigation::next_of_its_group() {
  while (!found_.others.empty()) {
    Outcome outcome = pool_.play(found_.others.back());
    found_.others.pop_back();
    if (outcome.failure) return FoundFailure{std::move(outcome), {}, found_.requests_to_find};
  }
  return std::nullopt;
}

bool Investigation::shrinks_and_stands(std::span<const Plan> passed) {
  try {
    shrink_with({});
  } catch (const Unconfirmed&) {
    return false;
  }
  if (!is_confirmed()) return false;
  const std::optional<Reproduction> leak = look_for_leak(passed);
  // Only the trail as it was found has had the long wait.
  const bool is_as_found = shrunk_.plan.executions == original_.executions;
  if (!replay_in_detail(true, is_as_found ? Purpose::probe : Purpose::confirm)) return false;
  reproduction_ = leak;
  return true;
}

/// Shrink candidates that failed count, and so does the detailed replay to come.
bool Investigation::is_confirmed() {
  if (target().kind == FailureKind::timeout) return true;  // each replay would cost a whole timeout
  std::size_t more = confirmations - std::min(confirmations, shrunk_.reproductions + 1);
  if (shrunk_.contradicted) more = std::max<std::size_t>(more, 5);
  for (const Instant start = now(); more > 0 && now() - start < longest_confirming; --more) {
    if (!returns(shrunk_.plan, false)) return false;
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
  shrink(shrunk_, roster_, replay,
         {settings_.shrink_budget, policy.patient ? 1 : pool_.size(), settings_.search.keep_going});
}

Outcome Investigation::probe(const Plan& plan, const ProbePolicy& policy) {
  for (int tries = 1;; ++tries) {
    if (policy.fresh_app) pool_.lane(0).freshen();
    Outcome outcome = pool_.play(plan);
    outcome.lead_with(target());
    if (outcome.fails_like(target()) || outcome.error || tries >= policy.tries) return outcome;
  }
}

bool Investigation::replay_in_detail(bool on_fresh_app, Purpose purpose) {
  Plan plan = shrunk_.plan;
  plan.purpose = purpose;
  plan.detailed = true;
  Outcome outcome = probe(plan, {.fresh_app = on_fresh_app});
  if (!outcome.fails_like(target())) return false;
  if (outcome.trail.executions.size() < shrunk_.plan.executions.size())
    shrunk_.plan.executions.resize(outcome.trail.executions.size());
  shrunk_.outcome = std::move(outcome);
  return true;
}

bool Investigation::returns(const Plan& plan, bool on_fresh_app) {
  return probe(plan, {.fresh_app = on_fresh_app}).fails_like(target());
}

Reproduction Investigation::sample(const Plan& plan, int attempts, bool on_fresh_app) {
  Reproduction seen;
  for (const Instant start = now();
       seen.attempts < attempts && (seen.attempts < 3 || now() - start < longest_sample); ++seen.attempts) {
    if (returns(plan, on_fresh_app)) ++seen.reproduced;
  }
  return seen;
}

Outcome Investigation::watch(Plan plan) {
  plan.purpose = Purpose::watch;
  return probe(plan, {});
}

void Investigation::adopt(const Outcome& failing) {
  const Mode mode = found_.outcome.trail.mode;
  found_.outcome = failing;
  found_.outcome.trail.mode = mode;
  original_ = failing.trail.as_played(Purpose::probe);
}

bool Investigation::came_from_an_earlier_trail(const Outcome& earlier, const Outcome& alone) const {
  Footprint late = earlier.left_behind;
  add(late, alone.left_behind);  // one before it may have had the same steps
  return differs_by_late_writes(found_.outcome.footprint, alone.footprint, late, SqlWords(target().query));
}

std::optional<Reproduction> Investigation::look_for_leak(std::span<const Plan> passed) {
  const auto similar =
      std::ranges::find_if(passed, [&](const Plan& each) { return has_steps_of(each, shrunk_.plan); });
  if (similar == passed.end() || target().kind == FailureKind::timeout || !returns(*similar, false))
    return std::nullopt;
  const Reproduction seen = sample(*similar, 3, false);
  const std::string_view why =
      seen.reproduced == seen.attempts ? leakage : flakiness(false, !settings_.target.base_url.empty());
  const auto times = static_cast<int>(shrunk_.reproductions + 1);
  return Reproduction{times, times, fmt::format("A trail that passed earlier now fails too. {}", why)};
}

bool Investigation::needs_previous_trail() {
  if (!found_.previous) return false;
  for (int round = 0; round < 2; ++round) {
    probe(*found_.previous, {.fresh_app = true});
    if (!returns(original_, false)) return false;
  }
  return true;
}

void Investigation::explain_unreliable() {
  const bool can_freshen = pool_.lane(0).can_freshen();
  const bool returned_while_shrinking = shrunk_.reproductions > 0;
  // Within one process, state that leaks would pass for flakiness, so a new process each time settles it.
  Reproduction seen = sample(original_, sample_size, can_freshen);
  if (seen.reproduced == 0) {
    shrunk_ = {.plan = unshrunk(found_.outcome).plan, .outcome = found_.outcome, .replays = shrunk_.replays};
    const bool leaks = can_freshen && (returned_while_shrinking || needs_previous_trail() ||
                                       sample(original_, sample_size, false).reproduced > 0);
    seen.diagnosis =
        leaks ? "It does not happen on a fresh process. " + std::string(leakage)
              : "It did not come back: it is rare, or it depends on state that an earlier trail left behind.";
    if (found_.previous && found_.outcome.requests > 0)
      seen.diagnosis += " If the app writes after it has answered, give --quiet-period.";
    reproduction_ = seen;
    return;
  }

  const bool always_on_fresh_app = can_freshen && seen.reproduced == seen.attempts;
  shrink_with({tries_for(seen), true, always_on_fresh_app});
  for (int tries = 0; tries < 2 * sample_size && !replay_in_detail(always_on_fresh_app, Purpose::probe);)
    ++tries;
  Reproduction last = sample(shrunk_.plan, sample_size, can_freshen);
  if (last.reproduced == last.attempts) {
    if (seen.reproduced == seen.attempts) return;
    last = seen;
  }
  last.diagnosis = flakiness(can_freshen, !settings_.target.base_url.empty());
  reproduction_ = last;
}

}  // namespace runabout
