// What outlasts a trail in a worker: its ways to the app and the data, and what it has learned of them.
#pragma once

#include "execution/noise.hpp"
#include "execution/rate_limit.hpp"
#include "execution/recorder.hpp"
#include "execution/target.hpp"
#include "http/client.hpp"
#include "http/url.hpp"

namespace runabout {

class WorkerState {
 public:
  /// The references outlive it.
  WorkerState(const Target& target, Recorder& recorder, Timer& timer, bool journeys_have_reset_hooks);

  const Target& target() const { return target_; }
  Recorder& recorder() { return recorder_; }
  Clock& clock() { return clock_; }
  HttpClient& http() { return http_; }
  AppTraits& traits() { return traits_; }
  Timer& timer() { return timer_; }
  AppState& app_state() { return app_state_; }
  ChangeLog& changes() { return changes_; }
  Settling& settling() { return settling_; }
  Noise& noise() { return noise_; }
  RateLimit& rate_limit() { return rate_limit_; }

  /// Whether to look at what each request changes.
  bool watches_requests() const;

  /// Throws an input error if there is no app, or nothing to undo what a request does to it.
  const BaseUrl& base_url() const;

  /// Throws an input error if nothing would undo what the journey does: it "sends requests".
  void require_reset(std::string_view doing) const;

  /// A kept connection may die under a request, so it is used only where the work can be played again.
  void keep_connections(bool work_can_be_repeated);

  std::uint64_t next_trail_number() { return ++trails_; }

 private:
  const Target& target_;
  Recorder& recorder_;
  Timer& timer_;
  AppState app_state_;
  ChangeLog changes_{app_state_};
  Clock clock_;
  HttpClient http_;
  std::optional<BaseUrl> base_url_;
  AppTraits traits_;
  Settling settling_;
  Noise noise_{traits_.late_writes};
  RateLimit rate_limit_;
  bool has_reset_;  // whether anything undoes a trail
  std::uint64_t trails_ = 0;
};

}  // namespace runabout
