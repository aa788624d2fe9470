#include "run/investigation.hpp"

#include <algorithm>

namespace runabout {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t confirmations = 8;
constexpr Duration longest_confirming = 3s;

/// Ends a shrink that has nothing to show for its first replays, if the failure does not return either.
struct Unconfirmed {};
constexpr std::size_t replays_before_doubt = 12;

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
  return stands || diagnose(passed);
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

}  // namespace runabout
