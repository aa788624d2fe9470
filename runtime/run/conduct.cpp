#include "run/conduct.hpp"

#include <algorithm>

#include "report/effects.hpp"
#include "run/investigation.hpp"
#include "run/planning.hpp"
#include "run/reporting.hpp"
#include "support/interrupt.hpp"

namespace runabout {
namespace {

/// Runs `part`, and notes in the result what ends it early. Gives whether nothing did.
bool survives(RunResult& result, const std::function<void()>& part) {
  try {
    part();
    return true;
  } catch (const Interrupted&) {
    result.interrupted = true;
  } catch (const std::exception& exception) {
    Problem problem = Problem::from(exception);
    if (!result.error) {
      result.error = {std::move(problem)};
    } else if (problem.code == "restore_failed" && result.error->problem.code == "schema_changed") {
      result.error->problem.message = problem.message;  // which says the same, and more
    } else if (problem.code == "restore_failed") {
      result.error->problem.message += "\n" + problem.message;
    }
  }
  return false;
}

class Run {
 public:
  Run(const Settings& settings, const Roster& roster, Observer& observer, std::vector<std::string>& secrets,
      RunResult& result)
      : settings_(settings),
        roster_(roster),
        result_(result),
        commons_{settings, roster, secrets},
        crew_(commons_, [this, &observer] { observer.progressed(progress_); }),
        search_(settings, roster, crew_, observer, progress_, result) {}

  void play() {
    list_known_failures();
    bool can_go_on = survives(result_, [&] { crew_.open(); });
    while (can_go_on && !search_.is_over() && result_.failures.empty()) {
      can_go_on = survives(result_, [&] { search_.run(); });
      if (result_.error && result_.error->problem.blame == Blame::environment) can_go_on = false;
      for (Finding& finding : std::exchange(search_.findings(), {})) {
        Investigation investigation(settings_, roster_, crew_, progress_, std::move(finding));
        bool stands = true;
        can_go_on = can_go_on && survives(result_, [&] { stands = investigation.run(); });
        if (stands)
          survives(result_, [&] { result_.failures.push_back(describe(investigation, settings_, roster_)); });
      }
    }
    // An app that lives on, and is known to write late, would otherwise do so after the data had been
    // restored.
    if (can_go_on && !settings_.target.app_is_ours && crew_.habits().late_writes > 0)
      survives(result_, [&] { crew_.writes_late(); });
    survives(result_, [&] { crew_.close(); });
    result_.requests = crew_.requests();
    result_.notes = describe(crew_.habits());
    add_remarks();
    result_.coverage = search_.coverage();
    if (result_.status() == Status::passed && settings_.search.shard.count == 1) judge_the_whole();
  }

 private:
  void add_remarks() {
    const SearchSettings& search = settings_.search;
    const Target& target = settings_.target;
    const bool passed = result_.status() == Status::passed;
    if (passed && search.trail && search.trail->failure) {
      result_.notes.push_back(
          fmt::format(R"(The saved failure of "{}" does not happen now.)", search.trail->failure->name));
    }
    if (passed && result_.trail_count == 0 && !search_.played_all()) {
      result_.notes.emplace_back("The budget ran out before any trail was complete; raise it.");
    }
    if (!result_.failures.empty() && target.reset == ResetMode::none && !target.databases.empty() &&
        target.after_reset.empty()) {
      result_.notes.emplace_back(
          "With --reset none, each replay started from what the trails before it had left.");
    }
    // One trail says nothing of whether a known failure has stopped.
    if (search.kind == SearchKind::trail || search.kind == SearchKind::seed) {
      std::erase_if(result_.known_failures,
                    [](const KnownFailureCount& each) { return each.occurrences == 0; });
    }
  }

  void list_known_failures() {
    std::vector<KnownFailure> all = settings_.target.known_failures;
    for (const Roster::Instance& instance : roster_.instances())
      std::ranges::copy(instance.journey->known_failures, std::back_inserter(all));
    for (const KnownFailure& known : all) {
      const auto& listed = result_.known_failures;
      if (is_declared(known) && std::ranges::find(listed, known, &KnownFailureCount::known) == listed.end())
        result_.known_failures.push_back({known});
    }
  }

  /// The settings may name failures of other journeys.
  bool is_declared(const KnownFailure& known) const {
    return std::ranges::any_of(roster_.instances(), [&](const Roster::Instance& each) {
      return each.journey->can_fail_as(known.name);
    });
  }

  void judge_the_whole() {
    if (settings_.search.kind == SearchKind::exhaustive && result_.trail_count == 0 && search_.played_all()) {
      result_.error = ReportedError{
          {Blame::input, "not_viable",
           "no ordering was viable: each reached a required step that could not run; loosen the "
           "steps' `after` and `when`"}};
    } else if (result_.executions == 0 && result_.checks == 0) {
      result_.error =
          ReportedError{{Blame::input, "nothing_ran",
                         "nothing was executed or checked, so nothing was tested; make a step required, or "
                         "give --min-length"}};
    } else if (settings_.search.kind != SearchKind::trail &&
               settings_.search.kind != SearchKind::regressions_only) {
      result_.unmet_effects = unmet_effects(result_.coverage);
    }
  }

  const Settings& settings_;
  const Roster& roster_;
  RunResult& result_;
  Commons commons_;
  Progress progress_;
  Crew crew_;
  Search search_;
};

}  // namespace

RunResult conduct(const Settings& settings, const std::vector<JourneyDeclaration>& journeys,
                  Observer& observer, std::vector<std::string>& secrets) {
  const Instant start = now();
  RunResult result{.place = journeys.front().place, .search_seed = search_seed(settings.search)};
  if (settings.verbose) result.trails.emplace();
  std::vector<JourneyDeclaration> declared = journeys;
  std::vector<const JourneyDeclaration*> instances;
  for (JourneyDeclaration& journey : declared) {
    journey.require_effect |= settings.require_effect;
    instances.push_back(&journey);
    result.journeys.push_back(journey.name);
  }
  survives(result, [&] {
    check_target(settings);
    const Roster roster(instances);
    Run(settings, roster, observer, secrets, result).play();
  });
  result.took = now() - start;
  return result;
}

}  // namespace runabout
