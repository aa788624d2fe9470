#include "run/crew.hpp"

#include "support/text.hpp"

namespace runabout {

Crew::Crew(Commons& commons, std::function<void()> tick) : commons_(commons), tick_(std::move(tick)) {}

void Crew::open() {
  const Settings& settings = commons_.settings;
  if (const std::vector<std::string> dirty = keeper_.emplace(settings.target).leftovers(); !dirty.empty()) {
    throw environment_error(
        "unrestored",
        "an earlier run was killed before it could restore {}, so it may hold that run's data.\n"
        "`runabout restore` puts it back as that run found it, and `runabout restore --discard` keeps it as "
        "it "
        "is now. Give either the same --db and --dir as this run.",
        join(dirty, " and "));
  }
  found_it_clean_ = true;
  keeper_->discard_snapshots();
  keeper_->drop_clones();

  if (settings.jobs == 1) lanes_.emplace_back(commons_, settings.target, *keeper_);
  for (int job = 1; settings.jobs > 1 && job <= settings.jobs; ++job) {
    const Target copy = keeper_->clone(job);
    lanes_.emplace_back(commons_, copy, clone_keepers_.emplace_back(copy));
  }
  for (Lane& each : lanes_) each.launch();
  for (Lane& each : lanes_) each.prepare();
}

void Crew::close() {
  for (Lane& each : lanes_) each.close();
  clone_keepers_.clear();
  if (!found_it_clean_) return;
  commons_.settings.jobs == 1 ? keeper_->restore_found() : keeper_->drop_clones();
}

std::uint64_t Crew::requests() const {
  std::uint64_t total = 0;
  for (const Lane& each : lanes_) total += each.requests();
  return total;
}

std::pair<std::size_t, Answer> Crew::next_answer() {
  while (true) {
    tick_();
    std::vector<Worker*> busy;
    for (Lane& each : lanes_) {
      if (each.is_busy()) busy.push_back(&each.worker());
    }
    Worker::wait_for_any(busy);
    for (std::size_t number = 0; number < lanes_.size(); ++number) {
      if (!lanes_[number].is_busy()) continue;
      if (std::optional<Answer> answer = lanes_[number].poll()) return {number, std::move(*answer)};
    }
  }
}

std::vector<Outcome> Crew::play(std::span<const Plan> plans) {
  for (std::size_t number = 0; number < plans.size(); ++number)
    lanes_[number].send({.plans = {plans[number]}});
  std::vector<Outcome> outcomes(plans.size());
  for (std::size_t left = plans.size(); left > 0; --left) {
    auto [number, answer] = next_answer();
    outcomes[number] = std::move(answer.outcomes.at(0));
  }
  for (const Outcome& outcome : outcomes) {
    if (outcome.error && outcome.error->blame == Blame::environment) outcome.error->raise();
  }
  return outcomes;
}

bool Crew::writes_late() {
  const std::uint64_t before = habits().late_writes;
  lanes_.front().send({.kind = Order::Kind::linger, .period = std::chrono::milliseconds(2500)});
  next_answer();
  return habits().late_writes > before;
}

}  // namespace runabout
