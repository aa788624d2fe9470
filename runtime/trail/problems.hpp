// Problems that a worker can meet in one trail, and a verdict in a whole run.
#pragma once

#include "support/error.hpp"

namespace runabout {

inline Problem rate_limited(const std::string& evidence) {
  return {Blame::environment, "rate_limited",
          evidence +
              ", so a rate limiter keeps the steps from being tested. Turn it off for the run, or reset the "
              "limiter after each trail: name its store with --db or --dir, or use --after-reset or "
              "--restart-app."};
}

}  // namespace runabout
