#include "search/experience.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/tuning.hpp"
#include "support/hash.hpp"

namespace runabout {

double Profile::risk() const {
  if (cascades) return tuning::risk_of_cascade;
  if (effects == 0 || related || is_opaque()) return 1;
  // With other values, a step that has written nothing may yet do so.
  const double may_yet_write = draws && !writes ? tuning::patience / (tuning::patience + effects) : 0;
  return std::max(may_yet_write,
                  linked || checks || keeps_a_cache() ? tuning::side_risk : tuning::least_risk);
}

double Profile::bearing() const {
  if (effects == 0 || related || is_opaque()) return 1;
  return matters() ? tuning::side_bearing : tuning::least_bearing;
}

bool Profile::matters() const {
  return related || shares || checks || flips_a_flag() || keeps_a_cache() || is_opaque();
}

double Profile::loss() const {
  const double spoilt = ((tuning::loss_of_undoing * undone) + failures) / (effects + failures + 0.5);
  return std::min(cascades ? 1 : spoilt, tuning::greatest_loss);
}

Experience::Experience(const Roster& roster)
    : profiles_(roster.size()), refusals_(roster.size()), untried_(roster.size()) {
  std::unordered_map<std::string, Move> first_move_of_journey;
  for (Move move = 0; move < roster.size(); ++move) {
    const Roster::Instance& instance = roster.instances()[roster.instance_of(move)];
    const Move first =
        first_move_of_journey.try_emplace(instance.journey->name, instance.first_move).first->second;
    step_of_.push_back(first + move - instance.first_move);
  }
}

bool Experience::took_effect(const Trial& seen) const {
  const bool was_idle =
      seen.change.impact == Impact::none && !profile(seen.move).sites.empty() && !seen.checked;
  return !seen.refused && !seen.failed && !was_idle;
}

double Experience::chance_of_effect(Move move, std::span<const Hash> features) const {
  return std::max(refusals_[move].chance_of_effect(features),
                  profile(move).lacked_a_row ? tuning::least_chance_of_a_row : tuning::least_chance);
}

std::span<const Tally> Experience::tallies(Hash circumstance) const {
  if (const auto found = recent_.find(circumstance); found != recent_.end()) return found->second;
  const auto found = consolidated_->find(circumstance);
  return found == consolidated_->end() ? untried_ : found->second;
}

void Experience::consolidate() {
  constexpr std::size_t most_entries = 1'000'000;  // past which the table starts afresh, to keep memory flat
  if (consolidated_->size() * (untried_.size() + 4) > most_entries) consolidated_->clear();
  for (auto& [id, tallies] : std::exchange(recent_, {})) (*consolidated_)[id] = std::move(tallies);
}

void Experience::learn(const Trial& seen) {
  const bool had_effect = took_effect(seen);
  Profile& step = profiles_[step_of_.at(seen.move)];
  ++executions_;
  step.was_tried = true;
  step.draws |= seen.drew;
  step.checks |= seen.checked;
  step.sends_requests |= seen.sent_requests;
  step.cascades |= seen.change.cascades;
  step.failures += seen.failed ? 1 : 0;
  for (const Hash table : seen.searched) note_site(table);

  if (had_effect) {
    refusals_[seen.move].note_effect(seen.features);
    if (seen.change.sites.empty()) note_site(seen.move);
    learn_change(step, seen.change);
    for (const Move maker : seen.makers) profiles_[step_of_.at(maker)].users.insert(step_of_[seen.move]);
  } else {
    step.lacked_a_row = seen.found_no_row;
    step.refusals += seen.refused && !seen.found_no_row ? 1 : 0;
    // A failure counts too, so that a search which keeps going steers round it.
    const bool may_be_the_values = seen.drew && !seen.found_no_row;
    refusals_[seen.move].note_refusal(seen.features,
                                      may_be_the_values ? tuning::certainty_with_draws : tuning::certainty);
  }

  const double wear =
      (had_effect ? 1 : tuning::wear_without_effect) * (seen.drew ? tuning::wear_with_draws : tuning::wear);
  for (const auto& [id, weight] : seen.met) {
    const std::span<const Tally> so_far = tallies(id);
    Tally& tally = recent_.try_emplace(id, so_far.begin(), so_far.end()).first->second[seen.move];
    tally.tries += 1;
    tally.effects += had_effect ? 1 : 0;
    tally.wear += static_cast<float>(weight * wear);
    tally.novelty = std::pow(1 + tally.wear, -static_cast<float>(tuning::fading));
  }
}

void Experience::learn_change(Profile& step, const Change& change) {
  const auto known = std::tuple(step.sites.size(), step.related, step.matters());
  step.effects += 1;
  step.undone += change.undone;
  step.writes |= change.impact != Impact::none;
  step.updates |= change.updates;
  step.related |= change.impact == Impact::related || change.impact == Impact::unknown;
  for (const Hash site : change.sites) note_site(site);
  step.sites.insert(change.sites.begin(), change.sites.end());
  if (known != std::tuple(step.sites.size(), step.related, step.matters())) link_steps();
}

void Experience::note_site(Hash site) {
  if (!sites_.try_emplace(site, false).second) return;
  for (RefusalModel& refusals : refusals_) refusals.note_all_along(mix(site, 0));
}

void Experience::link_steps() {
  std::unordered_map<Hash, std::vector<Profile*>> writers;
  for (Profile& step : profiles_) {
    for (const Hash site : step.sites) writers[site].push_back(&step);
  }
  for (const auto& [site, steps] : writers) {
    const bool any_related = std::ranges::any_of(steps, &Profile::related);
    for (Profile* step : steps) {
      step->linked |= any_related;
      step->shares |= steps.size() > 1;
    }
  }
  for (const auto& [site, steps] : writers) sites_[site] = std::ranges::any_of(steps, &Profile::matters);
}

}  // namespace runabout
