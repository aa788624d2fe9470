#include "search/explorer.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "search/aim.hpp"
#include "search/appraisal.hpp"
#include "search/closing.hpp"
#include "search/tuning.hpp"

namespace runabout {
namespace {

/// What a trail offers in its first executions is what a new one would offer.
constexpr std::size_t opening_length = 3;

enum : Hash { in_a_burst, after_a_refusal };  // circumstances

class GuidedTrail final : public Chooser {
 public:
  GuidedTrail(const Roster& roster, const StateView& view, std::size_t min_length, Experience experience,
              std::int64_t seed, Lesson& lesson)
      : roster_(roster),
        view_(view),
        min_length_(min_length),
        experience_(std::move(experience)),
        lesson_(lesson),
        random_(order_key(seed)),
        temper_(roster, experience_.executions(), random_),
        provenance_(view),
        aim_(experience_, provenance_, temper_, random_),
        now_(roster, view, provenance_, experience_) {}

  std::optional<PlannedExecution> next(const Position& position) override {
    const bool goes_on = burst_left_ > 0 && position.eligible(seen_.move);
    burst_left_ = goes_on ? burst_left_ - 1 : 0;
    const std::optional<Move> move = goes_on ? seen_.move : choose(position);
    if (!move) return std::nullopt;
    seen_ = {.move = *move, .features = now_.features};
    return position.next_run_of(*move);
  }

  void offer(const Rows& rows, std::string_view sql) override {
    const QueryView& query = view_.read_by(sql);
    aim_.offer(rows, query);
    if (!rows.rows.empty() || query.tables.empty()) return;
    seen_.found_no_row = true;
    seen_.features = features_read_by(query, experience_);
    for (const TableView* table : query.tables) seen_.searched.push_back(table->id);
  }

  std::optional<std::int64_t> value_for(const Draw& range) override { return aim_.choose(seen_.move, range); }

  void observe(const Execution& execution, const Delta& delta, bool failed) override {
    const Aim::Drawn drawn = aim_.take_drawn();
    seen_.refused = !execution.no_effect.empty();
    seen_.failed = failed;
    seen_.drew = !execution.draws.empty();
    seen_.checked = execution.checked;
    seen_.sent_requests = !execution.statuses.empty();
    seen_.change.impact = impact_of(execution, delta);
    seen_.met = circumstances_met(drawn);
    seen_.makers = provenance_.makers_of(drawn.names);

    const bool took_effect = experience_.took_effect(seen_);
    if (took_effect || failed) provenance_.add(seen_.move, drawn.names, delta, seen_.change);
    has_worked_[seen_.move] |= took_effect || failed;
    if (took_effect) {
      refused_.clear();
      surprises_ = std::max(0.0, surprises_ - tuning::relief);
      consider_burst();
    } else {
      refused_.push_back(seen_.move);
      if (!seen_.found_no_row) surprises_ += now_.chances[seen_.move];
      burst_left_ = 0;
    }
    experience_.learn(seen_);
    lesson_.push_back(seen_);
    look();
  }

 private:
  void look() {
    now_ = {roster_, view_, provenance_, experience_};
    // What blocks a step may be out of sight, but it is still there if nothing has happened since.
    for (const Move move : refused_)
      now_.chances[move] *=
          1 - (experience_.profile(move).draws ? tuning::certainty_with_draws : tuning::certainty);
    const std::span<const Tally> tallies = experience_.tallies(after_a_refusal);
    for (Move move = 0; move < roster_.size(); ++move) {
      if (comes_after_a_refusal(move))
        now_.chances[move] *=
            (tallies[move].effects + tuning::chance_after_a_refusal) / (tallies[move].effects + 1);
    }
  }

  /// `after` is satisfied by any run, but the step mostly needs one that worked.
  bool comes_after_a_refusal(Move move) const {
    return std::ranges::any_of(roster_.prerequisites(move), [&](Move earlier) {
      const auto ran = has_worked_.find(earlier);
      return ran != has_worked_.end() && !ran->second;
    });
  }

  /// A step that is there to write rows has done nothing by touching the file of its session.
  Impact impact_of(const Execution& execution, const Delta& delta) const {
    const bool only_files = execution.impact == Impact::unrelated && delta.tables.empty();
    return only_files && !experience_.profile(execution.move).sites.empty() ? Impact::none : execution.impact;
  }

  std::optional<Move> choose(const Position& position) {
    if (!closing_) {
      if (const std::optional<Move> move = choose_by_worth(position)) return move;
      closing_.emplace(roster_, experience_, random_);
    }
    return closing_->next(position, now_, refused_.empty());
  }

  /// Empty once it is time to close the trail. Surprises mean that it is spoilt, as by the loss of an actor.
  std::optional<Move> choose_by_worth(const Position& position) {
    const std::size_t length = position.executions.size();
    const bool is_over = static_cast<double>(length) >= temper_.length || surprises_ >= tuning::spoilt;
    if (is_over && length >= min_length_) return std::nullopt;

    const std::vector<Appraisal> all = appraise(position, now_, experience_, temper_);
    const double best = std::ranges::max(all, {}, &Appraisal::worth).worth;
    if (best == 0 && length == 0)
      throw input_error("deadlock", "deadlock: no step can run first; loosen the `after` or `when` of one");
    if (length < opening_length) best_opening_ = std::max(best_opening_, best);
    const bool is_played_out = length >= std::max(opening_length, min_length_) &&
                               best < tuning::played_out * temper_.trust * temper_.trust * best_opening_;
    if (best == 0 || is_played_out) return std::nullopt;

    // Mostly the best, but any can come up.
    std::vector<double> weights;
    for (Move move = 0; move < all.size(); ++move) {
      const double score = all[move].worth / best * all[move].timeliness;
      weights.push_back((score > 0 ? std::pow(score, tuning::greed * temper_.trust) : 0) *
                        static_cast<double>(roster_.step(move).weight));
    }
    return static_cast<Move>(weighted_choice(random_, std::move(weights)));
  }

  /// A step that picks rows has met little of the work that was done on other rows.
  std::vector<Circumstance> circumstances_met(const Aim::Drawn& drawn) const {
    std::vector<double> nearness(roster_.size(), drawn.rows.empty() ? 1 : tuning::on_other_rows);
    for (const std::vector<Hash>& row : drawn.rows) {
      for (const auto& [deed, share] : provenance_.deeds_on(row))
        nearness[deed->move] = std::max(nearness[deed->move], share * share);
    }
    std::vector<Circumstance> met = drawn.met;
    for (const auto& [circumstance, move] : now_.work)
      met.push_back({circumstance.id, static_cast<float>(nearness[move])});
    for (const Circumstance& each : now_.path) met.push_back({each.id});
    if (comes_after_a_refusal(seen_.move)) met.push_back({after_a_refusal});
    return met;
  }

  /// Thresholds hide behind runs of one step, which novelty alone would never make.
  void consider_burst() {
    const bool is_repeat = !lesson_.empty() && lesson_.back().move == seen_.move;
    if (is_repeat || roster_.step(seen_.move).max < tuning::burst_length) return;
    const Profile& step = experience_.profile(seen_.move);
    const bool piles_up_rows = step.shares && !seen_.change.updates && seen_.change.undone == 0;
    const bool only_counts = !seen_.drew && (seen_.change.impact == Impact::related || piles_up_rows) &&
                             experience_.executions() >= tuning::first_burst;
    const double eagerness = tuning::burst * (only_counts ? 1 : temper_.age * step.bearing());
    const double earlier_bursts = experience_.tallies(in_a_burst)[seen_.move].tries;
    if (!random_.chance(eagerness * std::pow(1 + earlier_bursts, -tuning::burst_fading))) return;
    seen_.met.push_back({in_a_burst});
    burst_left_ = (tuning::burst_length * (random_.chance(temper_.age / 4) ? 4 : 1)) - 1;
  }

  const Roster& roster_;
  const StateView& view_;
  std::size_t min_length_;
  Experience experience_;  // its own, so that no later trail depends on which worker played this one
  Lesson& lesson_;

  Stream random_;
  Temper temper_;
  Provenance provenance_;
  Aim aim_;
  Situation now_;
  std::vector<Move> refused_;        // since the last effect
  std::map<Move, bool> has_worked_;  // for those that have run
  double surprises_ = 0;             // recent refusals of steps that should have worked
  std::optional<Closing> closing_;
  double best_opening_ = 0;
  std::int64_t burst_left_ = 0;
  Trial seen_;  // of the execution under way, or else the last
};

}  // namespace

Explorer::Explorer(const Roster& roster, std::int64_t min_length)
    : roster_(roster), min_length_(min_length), experience_(std::make_unique<Experience>(roster)) {}

Explorer::~Explorer() = default;

void Explorer::learn(const Lesson& lesson) {
  for (const Trial& seen : lesson) experience_->learn(seen);
  experience_->consolidate();
}

std::unique_ptr<Chooser> Explorer::chooser_for(const Plan& plan, const StateView& view) {
  lesson_.clear();
  return std::make_unique<GuidedTrail>(roster_, view, min_length_, *experience_, plan.seed, lesson_);
}

Lesson Explorer::take_lesson() { return std::exchange(lesson_, {}); }

}  // namespace runabout
