#include "learning/study.hpp"

#include <algorithm>

#include "learning/rule_file.hpp"
#include "replay_command.hpp"
#include "report/mask.hpp"
#include "sdk.hpp"
#include "settings/interpret.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

// The default budget.
constexpr std::uint64_t least_executions = 1000;
constexpr std::uint64_t executions_per_step = 25;

/// Guided search, unless a flag asks for other orders. What runabout.toml says of modes is meant for `run`.
SearchSettings search_for_learning(const Job& job, const std::string& journey, std::size_t steps) {
  const Sources flags({job.invocation().flags});
  for (const std::string_view name : {"trail", "races", "shard", "regressions"}) {
    if (flags.is_on(name)) throw input_error("usage", "--{} is only for `runabout run`; leave it out", name);
  }
  std::vector<Source> layers = job.sources(journey).layers();
  for (Source& layer : layers) {
    const auto is_for_run = [&](const Given& given) {
      return is_among({"trail", "races", "shard", "regressions", "explore", "seed"}, given.option->name) ||
             (&layer != layers.data() && is_among({"shuffles", "exhaustive"}, given.option->name));
    };
    std::erase_if(layer, is_for_run);
  }
  SearchSettings search = search_from(Sources(std::move(layers)));
  // Here it seeds the whole search, since one trail would teach nothing.
  if (const std::optional<std::int64_t> seed = job.sources(journey).integer("seed", INT64_MIN))
    search.random_base = seed;
  if (search.kind == SearchKind::shuffles && !search.shuffles) search.kind = SearchKind::explore;
  if (search.kind == SearchKind::explore && !search.max_executions && !search.time_limit)
    search.max_executions = std::max(least_executions, executions_per_step * steps);
  return search;
}

void require_visible_rows(const StateSettings& state) {
  if (state.has_sql() && state.restores()) return;
  throw input_error("usage",
                    "invariants are learned from the rows that steps change; give --db a SQL database, and "
                    "no --reset none");
}

/// The steps' own failures are for `run` to report.
std::string summary_of(RunResult& run) {
  std::vector<std::string> failing;
  for (const KnownFailureCount& count : std::exchange(run.known_failures, {})) {
    if (count.occurrences > 0) failing.push_back(count.known.name);
  }
  run.unmet_effects.clear();
  std::string text = fmt::format("Played {} of {}, in {}.", counted(run.executions, "execution"),
                                 quoted_list(run.journeys), counted(run.trail_count, "trail"));
  if (failing.empty()) return text;
  run.notes.push_back(
      fmt::format("Trails went on past failures of {}, which `runabout run` reports.", quoted_list(failing)));
  return text + ' ' + run.notes.back();
}

}  // namespace

Study::Study(Job& job, Path out)
    : job_(job),
      out_(std::move(out)),
      limit_(job.sources().duration("overall-limit")),
      catalog_(job, job.named_plugin(0)) {}

std::vector<StepDeclaration> Study::steps_of(const JourneyNames& journeys) const {
  std::vector<StepDeclaration> steps;
  for (const JourneyDeclaration& journey : catalog_.journeys()) {
    if (std::ranges::count(journeys, journey.name) > 0)
      std::ranges::copy(journey.steps, std::back_inserter(steps));
  }
  return steps;
}

Settings Study::settings_for(const JourneyNames& journeys) const {
  Settings settings = catalog_.settings_for(journeys);
  settings.files.invariants.clear();
  settings.files.replace_own_invariants = true;
  settings.target.known_failures.clear();
  for (const StepDeclaration& step : steps_of(journeys))
    settings.target.known_failures.push_back({step.name});
  return settings;
}

bool Study::play() {
  const std::vector<JourneyNames> runs = catalog_.chosen();
  for (std::size_t number = 0; number < runs.size(); ++number) {
    Settings settings = settings_for(runs[number]);
    require_visible_rows(settings.target.state);
    settings.search = search_for_learning(job_, runs[number].front(), steps_of(runs[number]).size());
    settings.recorder = &recorder_;
    settings.next_run_has_same_app = catalog_.next_has_same_app(runs, number);
    // Half of the time is left for the broken rules.
    limit_.allot(settings, 2 * runs.size() - number);
    RunResult& run = job_.result.runs.emplace_back(catalog_.conduct(runs[number], settings));
    const std::string summary = summary_of(run);
    if (run.error || run.interrupted || settings.coverage) job_.show(run, settings.coverage);
    if (run.error || run.interrupted) return false;
    job_.terminal.print(printable(summary) + '\n');
  }
  return true;
}

std::vector<Proposal> Study::proposals() const {
  std::vector<Proposal> all;
  for (const auto& [database, recording] : recorder_.recordings()) {
    for (LearnedRule& rule : learn_rules(recording)) all.push_back({database, std::move(rule)});
  }
  return all;
}

TrailFile Study::shortcut_to(const Breach& breach) const {
  TrailFile trail = trail_up_to(breach);
  const std::vector<StepDeclaration> declared = steps_of(trail.journeys);
  std::vector<ArtifactEntry>& steps = trail.artifact.steps;
  std::set<std::pair<std::optional<std::string>, std::string>> awaited;  // an instance's label, and its step
  for (std::size_t at = steps.size(); at-- > 0;) {
    const ArtifactEntry& entry = steps[at];
    if (awaited.erase({entry.label, entry.step}) == 0 && !breach.groundwork.contains(at)) {
      steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(at));
      continue;
    }
    for (const std::string& earlier : std::ranges::find(declared, entry.step, &StepDeclaration::name)->after)
      awaited.insert({entry.label, earlier});
  }
  return trail;
}

RunResult Study::replay(std::vector<TrailFile> trails, const std::vector<Proposal>& rules) {
  const JourneyNames journeys = trails.front().journeys;
  Settings settings = settings_for(journeys);
  settings.search = {.kind = SearchKind::regressions_only, .keep_going = true};
  settings.search.regressions = std::move(trails);
  settings.confirmations = 1;  // a proposal is no verdict, and this is the second time that it breaks
  const TemporaryFolder folder;
  settings.files.invariants = {folder.path() / "learned.yaml"};
  settings.files.reader = journey_file_reader();
  RuleFile file(settings.files.invariants.front());
  file.add(rules, "accepted");
  file.save();
  limit_.allot(settings, 2);

  RunResult run = catalog_.conduct(journeys, settings);
  RunResult& whole = *std::ranges::find(job_.result.runs, journeys, &RunResult::journeys);
  whole.requests += run.requests;
  whole.time.add(run.time);
  whole.took += run.took;
  if (run.interrupted) throw Interrupted();
  if (run.error && run.error->problem.blame == Blame::environment) run.error->problem.raise();
  return ready_to_show(std::move(run));
}

/// A replay command names the file that the rules go into, and not the one that they were tried from.
RunResult Study::ready_to_show(RunResult run) const {
  run = masked(std::move(run), job_.secrets);
  add_replay_flags(run, job_.invocation(), job_.secrets);
  const std::vector<Path> given = job_.settings(run.journeys.front()).files.invariants;
  for (ReportedFailure& reported : run.failures) {
    reported.failure.place = {};
    reported.full_replay_command.clear();
    if (std::ranges::count(given, out_.lexically_normal()) == 0)
      reported.replay_command += " --invariants " + shell_quote(out_.native());
    for (const KnownFailureCount& count : run.known_failures) {
      if (count.occurrences > 0) reported.replay_command += " --known " + shell_quote(count.known.name);
    }
  }
  return run;
}

}  // namespace runabout
