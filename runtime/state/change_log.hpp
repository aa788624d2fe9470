// What the looks during one trail have seen, in order. Whoever looks, everyone can read it here.
#pragma once

#include <span>

#include "state/app_state.hpp"
#include "trail/footprint.hpp"

namespace runabout {

class ChangeLog {
 public:
  /// A place in the log. 0 is the start of the trail.
  using Mark = std::size_t;

  /// The state outlives it.
  explicit ChangeLog(AppState& state) : state_(state) {}

  const StateSettings& settings() const { return state_.settings(); }

  /// Gives where anything has changed since the last look.
  Footprint look();

  /// Starts anew, without looking.
  void clear();

  Mark end() const { return deltas_.size(); }
  std::span<const Delta> since(Mark mark) const { return std::span(deltas_).subspan(mark); }
  Footprint footprint_since(Mark mark) const;

  /// As one look would have seen it.
  Delta net_since(Mark mark) const;

  /// Whether anything may have changed out of sight.
  bool is_partial() const { return is_partial_; }

 private:
  AppState& state_;
  std::vector<Delta> deltas_;  // none is empty
  bool is_partial_ = false;
};

}  // namespace runabout
