// A step is worth what it may break, in circumstances that it has not met, and the work that it leaves for
// later steps to meet. One that spoils the trail is held back.
#include "search/appraisal.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/tuning.hpp"
#include "support/lists.hpp"

namespace runabout {
namespace {

class Appraiser {
 public:
  Appraiser(const Position& position, const Situation& now, const Experience& experience,
            const Temper& temper)
      : position_(position),
        temper_(temper),
        now_(now),
        experience_(experience),
        novelty_(position.roster.size(), tuning::least_novelty) {
    for (const auto& [circumstance, move] : now.work)
      add_novelty(circumstance, tuning::work * experience.profile(move).bearing());
    for (const Circumstance& circumstance : now.path) add_novelty(circumstance, 1);
    for (Move move = 0; move < novelty_.size(); ++move) {
      if (experience.profile(move).cascades && has_runs_left(move)) cascades_.push_back(move);
      after_work_of_.push_back(experience.tallies(work_of(move, 1).id));
    }
    for (Move move = 0; move < novelty_.size(); ++move)
      losses_.push_back(std::max(experience.profile(move).loss(), loss_of_last_run(move)));
  }

  double worth(Move move) const {
    const Profile& step = experience_.profile(move);
    const double risk = std::max(step.risk(), tuning::need * need_for(move, 0));
    const double demand = now_.times[move] == 0 ? std::pow(1 + step.users.size(), tuning::demand) : 1;
    return demand * std::pow(now_.chances[move], tuning::caution) *
           ((risk * novelty_[move]) + (step.bearing() * groundwork(move)));
  }

  double timeliness(Move move) const {
    const double progress = static_cast<double>(position_.executions.size()) / temper_.length;
    const double earliness = std::max(0.0, 1 - (progress * tuning::late_speed));
    return std::pow(readiness(move), tuning::waiting * losses_[move]) *
           std::pow(1 - (losses_[move] * earliness), tuning::lateness);
  }

 private:
  void add_novelty(const Circumstance& circumstance, double factor) {
    const std::span<const Tally> tallies = experience_.tallies(circumstance.id);
    for (Move move = 0; move < tallies.size(); ++move)
      novelty_[move] += factor * circumstance.weight * tallies[move].novelty;
  }

  /// Until it has run, a step is worth as much as those that come `after` it.
  double need_for(Move move, int depth) const {
    double need = 0;
    if (position_.counts[move] > 0 || depth == 3) return need;
    for (const Move later : position_.roster.dependants(move)) {
      if (need < 1) need = std::max({need, experience_.profile(later).bearing(), need_for(later, depth + 1)});
    }
    return need;
  }

  /// Work is worth leaving, and more so while a step that deletes parents has not met it.
  double groundwork(Move move) const {
    const Circumstance work = work_of(move, now_.times[move] + 1);
    const std::span<const Tally> tallies = experience_.tallies(work.id);
    double unmet = 0;
    for (const Move later : cascades_)
      unmet += tallies[later].novelty / static_cast<double>(cascades_.size());
    return work.weight *
           (temper_.groundwork + (tuning::groundwork_for_cascades * unmet * (1 - losses_[move])));
  }

  bool has_runs_left(Move move) const { return position_.counts[move] < position_.roster.step(move).max; }

  /// How much there is still to see in running a step after the work of another.
  double unmet_work(Move move, Move earlier) const {
    return experience_.profile(earlier).bearing() * after_work_of_[earlier][move].novelty;
  }

  /// A last run spoils something too: the chance to run the step later. That is worth little if the app may
  /// refuse it then.
  double loss_of_last_run(Move move) const {
    const bool is_last = position_.counts[move] + 1 == position_.roster.step(move).max;
    const bool unlocks = position_.counts[move] == 0 && !position_.roster.dependants(move).empty();
    if (!is_last || unlocks) return 0;
    return tuning::greatest_loss * temper_.thrift * wish_to_follow(move) *
           std::pow(experience_.profile(move).acceptance(), tuning::fear_of_refusal);
  }

  /// From 0 to 1. It is lower if there is less to see in the step following others than in them following it.
  double wish_to_follow(Move move) const {
    double following = 0;
    double leading = 0;
    for (Move other = 0; other < novelty_.size(); ++other) {
      if (other == move || !has_runs_left(other) || contains(position_.roster.prerequisites(move), other))
        continue;
      following += experience_.profile(move).risk() * unmet_work(move, other);
      leading += experience_.profile(other).risk() * unmet_work(other, move);
    }
    return following >= leading ? 1 : 2 * following / (following + leading);
  }

  /// Of the work that the step has not met, the share that stands, next to what could still be added.
  double readiness(Move move) const {
    if (losses_[move] == 0) return 1;
    double there = tuning::ready_prior;
    double to_come = 0;
    for (Move other = 0; other < novelty_.size(); ++other) {
      if (other == move) continue;
      const double unmet = unmet_work(move, other);
      if (now_.times[other] > 0) {
        there += unmet;
      } else if (position_.counts.allows(other)) {
        to_come += unmet * now_.chances[other] * (1 - losses_[other]);
      }
    }
    return there / (there + to_come);
  }

  const Position& position_;
  const Temper& temper_;
  const Situation& now_;
  const Experience& experience_;
  std::vector<double> novelty_;  // of the situation, to each move
  std::vector<Move> cascades_;
  std::vector<std::span<const Tally>> after_work_of_;  // each move
  std::vector<double> losses_;
};

}  // namespace

std::vector<Appraisal> appraise(const Position& position, const Situation& now, const Experience& experience,
                                const Temper& temper) {
  const Appraiser appraiser(position, now, experience, temper);
  std::vector<Appraisal> all(position.roster.size());
  double turn = 1;  // in their declared order, most untried steps have what they need
  for (Move move = 0; move < all.size(); ++move) {
    if (!position.eligible(move)) continue;
    all[move] = {appraiser.worth(move), appraiser.timeliness(move)};
    if (!experience.profile(move).was_tried)
      all[move].timeliness *= std::exchange(turn, turn * tuning::next_untried);
  }
  return all;
}

}  // namespace runabout
