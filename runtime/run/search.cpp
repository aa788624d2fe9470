#include "run/search.hpp"

#include <algorithm>

#include "run/planning.hpp"
#include "run/reporting.hpp"

namespace runabout {
namespace {

using namespace std::chrono_literals;

/// Quick trails go in batches, since waking two processes costs as much as a request.
constexpr Duration batch_time = 10ms;
constexpr std::size_t largest_batch = 256;
constexpr std::size_t largest_guided_batch = 8;

}  // namespace

Search::Search(const Settings& settings, const Roster& roster, Crew& crew, Observer& observer,
               Progress& progress, RunResult& result)
    : settings_(settings),
      roster_(roster),
      crew_(crew),
      observer_(observer),
      progress_(progress),
      result_(result),
      schedule_(schedule_for(settings.search, roster)),
      coverage_(roster),
      budget_{execution_budget(settings.search)},
      replays_(replays_in_shard(settings.search, roster)) {}

void Search::run() {
  if (lanes_.empty()) {
    lanes_.resize(crew_.size());
    requests_ = crew_.lane(0).requests();  // of the set-up
    start_ = now();
    if (settings_.search.time_limit) budget_.deadline = start_ + *settings_.search.time_limit;
  }
  while (true) {
    count_in_order();
    report_progress();
    bool any_busy = false;
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      if (!should_pause() && !crew_.lane(lane).is_busy()) dispatch(lane);
      any_busy |= crew_.lane(lane).is_busy();
    }
    if (!any_busy) break;
    auto [lane, answer] = crew_.next_answer();
    collect(lane, std::move(answer));
  }
  over_ = over_ || !should_pause();
}

bool Search::should_pause() const { return over_ || (!findings_.empty() && !settings_.search.keep_going); }

/// Saved trails are no search, so they are all played, and the first trail after them too.
bool Search::budget_is_spent() const {
  return numbered_ > replays_.size() && (spent_ >= budget_.executions || now() >= budget_.deadline);
}

std::optional<std::pair<std::uint64_t, Plan>> Search::next_plan() {
  if (!returned_.empty()) {
    auto node = returned_.extract(returned_.begin());
    return std::pair(node.key(), std::move(node.mapped()));
  }
  // While one lane is stuck, the others must not pile up outcomes without end.
  if (played_.size() > 4 * largest_batch * lanes_.size()) return std::nullopt;
  std::optional<Plan> plan = schedule_.next();
  return plan ? std::optional(std::pair(numbered_++, std::move(*plan))) : std::nullopt;
}

void Search::dispatch(std::size_t lane) {
  LaneState& state = lanes_[lane];
  // An explorer learns from its own trails, so which lane gets which must not depend on timing.
  const bool is_guided = settings_.search.kind == SearchKind::explore;
  // Outcomes that wait behind a returned plan may hold a failure, so it is played even once the time is up.
  const bool others_wait = !returned_.empty() && !played_.empty() && spent_ < budget_.executions;
  if ((budget_is_spent() && !others_wait) || (is_guided && state.uncounted > 0)) return;

  Order order{.allowance = {budget_.executions - spent_, budget_.deadline}};
  if (is_guided && lanes_.size() > 1) order.allowance.executions = budget_.executions;
  // After a trail on our own app, it is looked at for having died, and may be restarted.
  const bool may_batch = !settings_.target.app_is_ours && (!is_guided || lanes_.size() == 1);
  while (order.plans.size() < (may_batch ? state.batch_size : 1)) {
    auto next = next_plan();
    if (!next) break;
    order.plans.push_back(next->second);
    state.batch.push_back(std::move(*next));
  }
  if (order.plans.empty()) return;
  crew_.lane(lane).send(std::move(order));
  state.sent = now();
}

void Search::collect(std::size_t lane, Answer answer) {
  LaneState& state = lanes_[lane];
  // A crash makes a guided batch be played anew, so there timing must not decide the size.
  const bool is_guided = settings_.search.kind == SearchKind::explore;
  const bool grows = is_guided || now() - state.sent < batch_time;
  state.batch_size = grows ? std::min(2 * state.batch_size, is_guided ? largest_guided_batch : largest_batch)
                           : (state.batch_size + 1) / 2;
  for (std::size_t i = 0; i < state.batch.size(); ++i) {
    auto& [number, plan] = state.batch[i];
    if (i < answer.first_plan || i - answer.first_plan >= answer.outcomes.size()) {
      returned_.emplace(number, std::move(plan));
      continue;
    }
    Played played{std::move(answer.outcomes[i - answer.first_plan]), std::nullopt, lane};
    if (played.outcome.failure) played.previous = state.last_played;
    if (played.outcome.requests > 0) state.last_played = played.outcome.trail.as_played(Purpose::confirm);
    played_.emplace(number, std::move(played));
    ++state.uncounted;
  }
  state.batch.clear();
}

void Search::count_in_order() {
  while (!should_pause() && !played_.empty() && played_.begin()->first == counted_) {
    Played played = std::move(played_.extract(played_.begin()).mapped());
    const std::size_t lane = played.lane;
    --lanes_[lane].uncounted;
    ++counted_;
    count(std::move(played));
    if (settings_.search.kind == SearchKind::explore && !should_pause() && !crew_.lane(lane).is_busy())
      dispatch(lane);
  }
}

void Search::count(Played played) {
  Outcome& outcome = played.outcome;
  const std::uint64_t length = outcome.trail.executions.size();
  if (outcome.trail.mode != Mode::replayed) {
    // A lane cannot know what the others have used, so a trail may turn out to lie beyond the budget.
    const std::uint64_t left = budget_.executions - spent_;
    if (left == 0 || length > left || outcome.ending == Ending::cut) {
      result_.executions += std::min(left, length);
      was_cut_ = true;
      over_ = outcome.ending != Ending::cut || length >= left;
      return;
    }
    spent_ += std::max<std::uint64_t>(length, 1);  // or empty trails would never end the search
  }
  result_.executions += length;
  result_.checks += outcome.checks;
  requests_ += outcome.requests;
  if (outcome.ending == Ending::completed || outcome.failure) ++result_.trail_count;
  if (outcome.ending == Ending::completed) {
    coverage_.add(outcome.trail);
    if (result_.trails) observer_.completed(result_.trails->emplace_back(describe(outcome.trail, roster_)));
  }
  if (outcome.error) {
    result_.error =
        describe_error(outcome, roster_, counted_ <= replays_.size() ? replays_[counted_ - 1] : "");
    over_ = true;
  }

  bool is_known = false;
  for (auto& [known, occurrences] : result_.known_failures) {
    const bool covers = outcome.failure && known.covers(outcome.failure->name, outcome.failure->step);
    if (covers || std::ranges::find(outcome.known_failures, known) != outcome.known_failures.end())
      ++occurrences;
    is_known |= covers;
  }
  if (outcome.failure && !is_known) keep(std::move(played));
}

void Search::keep(Played played) {
  const auto group = std::ranges::find_if(findings_, [&](const Finding& each) {
    return in_same_group(*each.outcome.failure, *played.outcome.failure);
  });
  if (group == findings_.end()) {
    findings_.push_back({std::move(played.outcome), std::move(played.previous), requests_});
    return;
  }
  ++group->occurrences;
  if (played.outcome.trail.executions.size() >= group->outcome.trail.executions.size()) return;
  group->outcome = std::move(played.outcome);
  group->previous = std::move(played.previous);
}

void Search::report_progress() {
  const auto share = [](auto part, auto whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  progress_ = {Progress::Stage::searching, start_, result_.trail_count,
               std::max({share(counted_, std::max<std::uint64_t>(schedule_.size.value_or(UINT64_MAX), 1)),
                         share(spent_, budget_.executions),
                         share((now() - start_).count(), (budget_.deadline - start_).count())})};
}

}  // namespace runabout
