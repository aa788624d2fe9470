// The worker process: it loads the plugin, and then obeys orders.
#pragma once

#include "plugin/journey_files.hpp"
#include "search/shuffle.hpp"
#include "worker/channel.hpp"
#include "worker/journal.hpp"

namespace runabout {

/// All that a worker needs to know. It gets this by being forked.
struct Assignment {
  Path plugin;
  Fields parameters;
  std::vector<std::string>
      journeys;  ///< One for each instance. None if it is only asked what the plugin holds.
  Target target;
  ShuffleOptions shuffle;
  JourneyFiles files;
};

/// Returns once the supervisor has closed the channel.
void serve(const Assignment& assignment, Channel& channel, Journal& journal);

}  // namespace runabout
