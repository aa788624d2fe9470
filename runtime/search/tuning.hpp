// The constants of guided search. They were fitted on models of the Gitea, Laravel and MLflow samples, and on
// the proving ground. After changing one, run `./dev bench gitea bugs search`.
#pragma once

#include <cstddef>

namespace runabout::tuning {

// How likely a step is to break something. One that writes what an invariant reads has 1.
inline constexpr double risk_of_cascade = 7;  ///< It deletes from several tables.
inline constexpr double side_risk = 0.5;      ///< It makes checks, or writes beside a step that has 1.
inline constexpr double least_risk = 0.03;
inline constexpr double patience = 5;  ///< After so many idle runs, a step that draws is down to half.

// How likely its work is to matter to later steps, on the same scale.
inline constexpr double side_bearing = 0.5;
inline constexpr double least_bearing = 0.03;

// What each circumstance counts, to a step that has never met it.
inline constexpr double work = 5;     ///< That some step's work stands. The next three are shares of this.
inline constexpr double shape = 1.2;  ///< What that work was.
inline constexpr double repeated_work = 0.65;  ///< That it stands twice, or four times.
inline constexpr double many_times = 2;        ///< Eight times, or 16, and so on.
inline constexpr double last_step = 2.5;
inline constexpr double last_two_steps = 1;
inline constexpr double state = 3;
inline constexpr double least_novelty = 0.2;  ///< What is left when all have been met.
inline constexpr int few_rows = 3;            ///< In a state, more new rows than this count as this many.

// How a circumstance wears out. Its novelty is (1 + wear) to the power of -fading.
inline constexpr double fading = 2;
inline constexpr double wear = 1.8;                 ///< Of one execution.
inline constexpr double wear_with_draws = 0.8;      ///< The same, if other values may do otherwise.
inline constexpr double wear_without_effect = 0.4;  ///< A factor.
inline constexpr double on_other_rows = 0.4;  ///< A factor, for work on other rows than the step picked.

// Refusals.
inline constexpr double certainty = 0.95;  ///< That one comes again in the same state.
inline constexpr double certainty_with_draws = 0.5;
inline constexpr double chance_after_a_refusal = 0.15;  ///< If a step in its `after` has had no effect.
inline constexpr double least_chance = 0.05;
inline constexpr double least_chance_of_a_row = 0.001;  ///< For a step that has found none to pick.
inline constexpr std::size_t refusals_kept = 12;        ///< For each step.

// Choosing a step.
inline constexpr double groundwork = 3;  ///< On average, what it is worth to leave work for later steps.
inline constexpr double groundwork_for_cascades = 12;  ///< More, if steps that delete have not met it.
inline constexpr double need = 1.4;     ///< What a step gets of the worth of one that comes after it.
inline constexpr double demand = 0.25;  ///< The power of how many steps use its rows, until it has made one.
inline constexpr double caution = 0.8;  ///< The power of its chance of taking effect.
inline constexpr double greed = 5;      ///< The power of its worth.

// Holding back a step that spoils the trail. Its loss is from 0 to 1.
inline constexpr double loss_of_undoing = 3;  ///< For each share of the trail's work that it takes back.
inline constexpr double greatest_loss = 0.9;
inline constexpr double fear_of_refusal = 2;  ///< A last run's loss has the step's acceptance to this power.
inline constexpr double waiting = 1.5;   ///< How hard it is held while work that it has not met can be added.
inline constexpr double lateness = 2.5;  ///< How hard, early in the trail.
inline constexpr double late_speed = 1.3;    ///< That ends this many times sooner than the trail.
inline constexpr double ready_prior = 0.1;   ///< The unmet work that counts as there in any state.
inline constexpr double next_untried = 0.7;  ///< A factor, for each untried step that is declared before it.

// Choosing a value. Any one of a range has a prior of 1.
inline constexpr double edge = 1.1;   ///< The mean prior of either end.
inline constexpr double reuse = 1.7;  ///< The same for a value that the trail has drawn before.
inline constexpr double rare_value = 0.25;
inline constexpr double new_value = 0.8;  ///< What each circumstance adds, to a step that has never met it.
inline constexpr double caution_with_rows = 7;  ///< The power of the chance that a row is accepted.
inline constexpr double greed_for_rows = 3;

// Trails.
inline constexpr double length = 22;        ///< For up to a dozen steps.
inline constexpr double played_out = 0.28;  ///< It ends once it offers this share of what it first did.
inline constexpr double spoilt = 5;    ///< It ends once so many more steps are refused than was expected.
inline constexpr double relief = 1.5;  ///< What each effect takes off that count.
inline constexpr int burst_length = 8;
inline constexpr double burst = 0.6;       ///< The chance of a step's first one.
inline constexpr double burst_fading = 2;  ///< As `fading`, for each that it has had.
inline constexpr double first_burst = 15;  ///< No sooner than after so many executions.

// Closing a trail with the steps that delete from several tables.
inline constexpr double closing = 0.7;        ///< The chance that one takes part.
inline constexpr double closing_hope = 2;     ///< A factor on its chance of an effect, which also counts.
inline constexpr double closing_again = 0.5;  ///< The chance that it runs once more after an effect.

// After how many executions, for each dozen steps, each way in which trails vary is at its fullest.
inline constexpr double long_run = 3000;   ///< Longer trails, and bursts of any step.
inline constexpr double full_doubt = 700;  ///< Less trust.
inline constexpr double full_waste = 150;  ///< Less thrift.

}  // namespace runabout::tuning
