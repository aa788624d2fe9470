// Notices a rate limiter that outlasts the reset, and so keeps later trails from testing anything.
#pragma once

#include <map>

#include "browser/browser.hpp"
#include "trail/trail.hpp"

namespace runabout {

class RateLimit {
 public:
  /// `checks` is how many the trail of that number has made so far.
  void note(const Reply& reply, std::uint64_t trail, std::uint64_t checks);

  /// Gives the outcome an error if an endpoint that last answered 429 in an earlier trail has done so again,
  /// and this trail has not earned that. A journey that checks the 429 and is content gets none.
  void judge(Outcome& outcome);

 private:
  struct Endpoint {
    std::optional<std::uint64_t> refused_in;  ///< The trail, if its last answer was 429.
    std::uint64_t most_writes_before = 0;     ///< Of a trail, when it still answered otherwise.
  };
  struct Refusal {
    std::string endpoint;
    std::uint64_t checks;
    bool went_unchecked = false;
  };

  std::map<std::string, Endpoint> endpoints_;
  std::uint64_t trail_ = 0;
  std::uint64_t writes_ = 0;  // accepted in that trail
  std::optional<Refusal> lasting_;
};

}  // namespace runabout
