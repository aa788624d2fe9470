#include <algorithm>

#include "catalog.hpp"
#include "settings/interpret.hpp"

namespace runabout {
namespace {

/// Regression trails of an interleaving get a run of their own, if no chosen run has that cast.
std::vector<Cast> casts_only_in(const std::vector<TrailFile>& regressions, const std::vector<Cast>& chosen) {
  const auto is_chosen = [&](const std::string& name) {
    return std::ranges::any_of(chosen, [&](const Cast& cast) { return std::ranges::count(cast, name) > 0; });
  };
  std::vector<Cast> casts;
  for (const TrailFile& trail : regressions) {
    const bool is_new =
        std::ranges::count(chosen, trail.journeys) == 0 && std::ranges::count(casts, trail.journeys) == 0;
    if (is_new && std::ranges::all_of(trail.journeys, is_chosen)) casts.push_back(trail.journeys);
  }
  return casts;
}

}  // namespace

void run(Job& job) {
  const SearchSettings general = search_from(job.sources());
  job.result.shard = general.shard;
  const Catalog catalog(job, job.named_plugin(0));

  const auto with_casts = [&](SearchSettings search) {
    for (TrailFile& trail : search.regressions) trail.journeys = catalog.cast_of(trail);
    return search;
  };
  const std::vector<Cast> chosen =
      general.trail ? std::vector<Cast>{catalog.cast_of(*general.trail)} : catalog.chosen();
  std::vector<Cast> casts = casts_only_in(with_casts(general).regressions, chosen);
  const std::size_t regression_runs = casts.size();
  casts.insert(casts.end(), chosen.begin(), chosen.end());

  for (std::size_t number = 0; number < casts.size(); ++number) {
    Settings settings = catalog.settings_for(casts[number]);
    settings.search = with_casts(search_from(job.sources(casts[number].front())));
    if (number < regression_runs) settings.search.kind = SearchKind::regressions_only;
    if (!catalog.play(casts[number], settings)) return;
  }
}

}  // namespace runabout
