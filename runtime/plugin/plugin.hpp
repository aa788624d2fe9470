// Loads a shared object and turns what it declares into journeys.
#pragma once

#include <string>
#include <vector>

#include "execution/journey.hpp"
#include "plugin/journey_files.hpp"

namespace runabout {

/// Runs the plugin's code, so only a worker may call it, and only once. The plugin stays loaded until the
/// process ends. Throws an input error that names the cause.
std::vector<Journey> load_plugin(const Path& file, Fields parameters, const JourneyFiles& files = {});

}  // namespace runabout
