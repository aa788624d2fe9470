// Everything that arguments, the environment and runabout.toml can say about one run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "execution/target.hpp"
#include "plugin/journey_files.hpp"
#include "run/result.hpp"
#include "search/shuffle.hpp"
#include "state/workspace.hpp"
#include "trail/trail_file.hpp"

namespace runabout {

enum class SearchKind { shuffles, seed, trail, exhaustive, explore, regressions_only };

class TrailRecorder;

struct SearchSettings {
  SearchKind kind = SearchKind::shuffles;
  std::optional<std::uint64_t> shuffles;
  ShuffleOptions shuffle;
  std::uint64_t exhaustive_limit = 720;
  std::optional<std::int64_t> seed;
  std::optional<std::int64_t> random_base;
  std::optional<TrailFile> trail;
  std::vector<TrailFile> regressions;
  std::optional<std::uint64_t> max_executions;
  std::optional<Duration> time_limit;
  Instant ends_by = Instant::max();  ///< Its share of --overall-limit.
  Shard shard;
  bool keep_going = false;
  bool races = false;  ///< They follow the trails of its kind.
};

struct AppSettings {
  std::optional<Command> command;
  std::string ready_path;
  std::optional<Duration> ready_timeout;
  bool faketime = false;
};

struct Settings {
  Path plugin;         ///< As the user knows it.
  Path shared_object;  ///< The same, or what it was compiled into.
  JourneyFiles files;
  Fields parameters;
  std::vector<std::string> journeys;
  std::vector<std::string> interleave;

  SearchSettings search;
  bool shrink = true;
  std::uint64_t shrink_budget = 1000;
  std::size_t confirmations = 8;  ///< How many replays of a failure should fail, with those of shrinking.
  Instant shrinks_until = Instant::max();  ///< Its share of --overall-limit.
  bool require_effect = false;
  int jobs = 1;
  TrailRecorder* recorder = nullptr;  ///< If set, it is given the trails, and none of them fails the run.

  /// Its base URL and commands still hold their placeholders.
  Target target;
  AppSettings app;
  bool allow_remote = false;
  bool next_run_has_same_app = false;  ///< And the same data and jobs.

  bool verbose = false;
  bool shows_requests = false;  ///< Of the trails that pass.
  bool coverage = false;

  std::string replay_prefix;  ///< A replay command is this, the trail, and the flags that the caller adds.
};

/// A store is copied if the app can be told where the copy is. The settings outlive the policy.
CopyPolicy copy_policy(const Settings& settings);

/// Throws an input error if they would reach another machine unasked. It connects to nothing.
void check_locality(const Settings& settings);

/// The same, and also for settings that cannot work together.
void check_target(const Settings& settings);

}  // namespace runabout
