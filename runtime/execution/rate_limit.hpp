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
  /// unless the journey has since checked that and is content.
  void judge(Outcome& outcome);

 private:
  struct Refusal {
    std::string endpoint;
    std::uint64_t checks;
  };

  std::map<std::string, std::uint64_t> refused_in_;  // the trail, by endpoint
  std::optional<Refusal> lasting_;
};

}  // namespace runabout
