#include "job.hpp"
#include "run/keeper.hpp"

namespace runabout {

void restore(Job& job) {
  std::vector<Settings> all{job.settings()};
  for (const auto& [journey, own] : job.config().by_journey) all.push_back(job.settings(journey));
  const bool discard = job.sources().is_on("discard");

  bool has_data = false;
  std::vector<std::string> handled;
  for (Settings& settings : all) {
    has_data |= !settings.target.databases.empty() || !settings.target.directories.empty();
    settings.target.base_url.clear();
    check_locality(settings);
    Keeper keeper(settings.target);
    for (std::string& name : keeper.leftovers()) handled.push_back(std::move(name));
    discard ? keeper.discard_snapshots() : keeper.restore_found();
    keeper.drop_clones();
  }
  if (!has_data)
    throw input_error("usage",
                      "there is nothing to restore; give the --db and --dir of the run that was killed");
  if (handled.empty()) job.terminal.print("Nothing to restore: no run has left a snapshot behind.\n");
  for (const std::string& name : handled) {
    job.terminal.print(printable(discard
                                     ? fmt::format("Kept {} as it is, and discarded its snapshot.\n", name)
                                     : fmt::format("Restored {}.\n", name)));
  }
}

}  // namespace runabout
