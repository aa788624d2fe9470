#include "execution/worker_state.hpp"

namespace runabout {

WorkerState::WorkerState(const Target& target, Recorder& recorder, Timer& timer,
                         bool journeys_have_reset_hooks)
    : target_(target),
      recorder_(recorder),
      timer_(timer),
      app_state_(target.state),
      clock_(target.clock),
      http_({target.ca_file}),
      settling_(changes_, traits_.late_writes, timer),
      has_reset_(journeys_have_reset_hooks || target.state.restores() || target.restart_app ||
                 !target.after_reset.empty()) {
  if (!target.base_url.empty()) base_url_.emplace(target.base_url);
}

const BaseUrl& WorkerState::base_url() const {
  if (!base_url_) {
    throw input_error("no_base_url",
                      "the journey sends a request, but there is no base URL; give --base-url URL for a "
                      "running app, or --app COMMAND to start one");
  }
  require_reset("sends requests");
  return *base_url_;
}

void WorkerState::require_reset(std::string_view doing) const {
  if (!has_reset_ && target_.state.reset != ResetMode::none) {
    throw input_error("no_reset",
                      "the journey {}, but no reset is configured, so each trail would start where the last "
                      "one ended. Choose one:\n"
                      "  --db URL               restore the database from a snapshot (or --truncate TABLE)\n"
                      "  --dir PATH             restore a directory\n"
                      "  --after-reset COMMAND  run a command after each trail\n"
                      "  --restart-app          restart the app after each trail\n"
                      "  --reset none           the app keeps no state that matters",
                      doing);
  }
}

bool WorkerState::watches_requests() const {
  if (!target_.state.restores() || target_.allows_unchanged) return false;
  // Tables that are not truncated grow with the run, and so would each look.
  if (target_.state.reset_mode() == ResetMode::truncate)
    return !traits_.changes_stores || traits_.has_random_keys;
  return target_.state.reset_mode() == ResetMode::snapshot;
}

void WorkerState::keep_connections(bool work_can_be_repeated) {
  http_.options().fresh_connections = !work_can_be_repeated || !has_reset_ || traits_.drops_connections;
}

}  // namespace runabout
