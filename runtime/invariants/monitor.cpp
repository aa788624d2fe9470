#include "invariants/monitor.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "trail/limits.hpp"

namespace runabout {

using namespace std::chrono_literals;

std::string summarise(std::vector<std::string> rows) {
  if (const std::size_t count = rows.size(); count > limits::rows_shown) {
    rows.resize(limits::rows_shown);
    rows.push_back("and " + counted(count - limits::rows_shown, "more row"));
  }
  return join(rows, "\n");
}

InvariantMonitor::InvariantMonitor(const InvariantDefinition& invariant)
    : eventually_(invariant.eventually),
      can_be_asked_again_(invariant.kind != InvariantKind::callback || invariant.eventually > 0ms) {}

void InvariantMonitor::start_trail(const std::vector<Violation>& tolerated) {
  states_.clear();
  tolerated_.clear();
  for (const Violation& violation : tolerated) tolerated_.insert(violation.key);
}

void InvariantMonitor::check(CheckHost& host, Timer& timer) {
  CheckResult result = look_patiently(host, timer);
  if (const std::vector<std::string> rows = new_violations(result); !rows.empty()) {
    const TrailFailure violation = result.failed_check.value_or(TrailFailure("", summarise(rows)));
    if (!host.note_if_known(violation)) throw TrailFailure(violation);
  }
  states_ = std::move(result.states);
  tolerated_.clear();
  for (Violation& violation : result.violations) tolerated_.insert(std::move(violation.key));
}

CheckResult InvariantMonitor::look_patiently(CheckHost& host, Timer& timer) const {
  CheckResult result = host.look(states_);
  if (new_violations(result).empty()) return result;
  const Duration patience = std::max(eventually_, host.settle());
  const Instant start = timer.time();
  do {
    timer.pause(std::min<Duration>({patience, std::max<Duration>(1ms, (timer.time() - start) / 2), 50ms}));
    if (host.has_late_write() || can_be_asked_again_) result = host.look(states_);
  } while (!new_violations(result).empty() && timer.time() - start < patience);
  host.note_waited(new_violations(result).empty());
  return result;
}

std::vector<std::string> InvariantMonitor::new_violations(const CheckResult& result) const {
  std::multiset<std::string> tolerated = tolerated_;
  std::vector<std::string> texts;
  for (const Violation& violation : result.violations) {
    if (tolerated.extract(violation.key).empty()) texts.push_back(violation.text);
  }
  return texts;
}

CheckResult result_of_failed_callback(const TrailFailure& failed) {
  const std::string& message = failed.failure.message;
  const Violation violation{failed.failure.check + message.substr(0, message.find('\n')), message};
  return {.violations = {violation}, .failed_check = failed};
}

}  // namespace runabout
