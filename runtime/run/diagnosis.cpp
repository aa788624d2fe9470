// The part of an investigation that asks why a failure does not come back every time.
#include <algorithm>
#include <cmath>

#include "run/investigation.hpp"

namespace runabout {
namespace {

using namespace std::chrono_literals;

constexpr int sample_size = 10;
constexpr Duration longest_sample = 20s;

constexpr std::string_view leakage =
    "State leaks between trails, through something that the reset does not cover (a cache, sessions, "
    "files, a static in the plugin); add --restart-app, --after-reset or --dir.";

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

/// The start of `whole`, as far as it takes to have the steps of `part` in their order.
std::optional<Plan> up_to_steps_of(Plan whole, const Plan& part) {
  auto end = whole.executions.begin();
  for (const PlannedExecution& each : part.executions) {
    end = std::ranges::find(end, whole.executions.end(), each.move, &PlannedExecution::move);
    if (end == whole.executions.end()) return std::nullopt;
    ++end;
  }
  whole.executions.erase(end, whole.executions.end());
  return whole;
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

bool Investigation::diagnose() {
  // Only an invariant in SQL says what it reads, and so can be cleared by the changes.
  if (!target().query.empty() && found_.previous && settings_.target.state.restores()) {
    const Outcome earlier = watch(*found_.previous);
    const Outcome alone = watch(original_);
    if (earlier.fails_like(target()) || alone.fails_like(target())) {
      adopt(alone.fails_like(target()) ? alone : earlier);  // the late write is itself the bug
      shrink_and_repeat();
      if (stands()) return true;
    } else if (!alone.failure && came_from_an_earlier_trail(earlier, alone)) {
      std::erase_if(pool_.traits().late_writes.lasting,
                    [&](const Suspect& each) { return each.invariant == target().name; });
      return false;
    }
  }
  explain_unreliable();
  return true;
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

std::optional<Reproduction> Investigation::look_for_leak() {
  std::optional<Plan> similar;
  for (const Plan& each : passed_) {
    std::optional<Plan> start = up_to_steps_of(each, shrunk_.plan);
    if (!start) continue;
    if (!target().position) start = each;  // a teardown has passed only at the trail's end
    if (!similar || start->executions.size() < similar->executions.size()) similar = std::move(start);
  }
  if (!similar || target().kind == FailureKind::timeout || !returns(*similar, false)) return std::nullopt;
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
  const bool has_returned = shrunk_.reproductions > 0 || needs_used_process_;
  // Within one process, state that leaks would pass for flakiness, so a new process each time settles it.
  Reproduction seen = sample(original_, sample_size, can_freshen);
  if (seen.reproduced == 0) {
    shrunk_ = {.plan = unshrunk(found_.outcome).plan, .outcome = found_.outcome, .replays = shrunk_.replays};
    needs_used_process_ = has_returned;
    const bool leaks = can_freshen && (has_returned || needs_previous_trail() ||
                                       sample(original_, sample_size, false).reproduced > 0);
    seen.diagnosis =
        leaks ? "It does not happen on a fresh process. " + std::string(leakage)
              : "It did not come back: it is rare, or it depends on state that an earlier trail left behind.";
    if (found_.previous && found_.outcome.requests > 0)
      seen.diagnosis += " If the app writes after it has answered, give --quiet-period.";
    reproduction_ = seen;
    return;
  }

  needs_used_process_ = false;
  const bool always_on_fresh_app = can_freshen && seen.reproduced == seen.attempts;
  shrink_with({tries_for(seen), true, always_on_fresh_app});
  take_details(
      probe(in_detail(Purpose::probe), {.tries = 2 * sample_size, .fresh_app = always_on_fresh_app}));
  Reproduction last = sample(shrunk_.plan, sample_size, can_freshen);
  if (last.reproduced == last.attempts) {
    if (seen.reproduced == seen.attempts) return;
    last = seen;
  }
  last.diagnosis = flakiness(can_freshen, !settings_.target.base_url.empty());
  reproduction_ = last;
}

}  // namespace runabout
