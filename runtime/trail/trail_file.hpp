// A saved trail: an artifact, and what is needed to play it again. It never holds a command, a URL or a
// secret.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trail/artifact.hpp"
#include "trail/trail.hpp"

namespace runabout {

struct TrailFile {
  Artifact artifact;

  // A bare artifact has none of these.
  std::string plugin;  ///< Relative to the folder of the run.
  std::vector<std::string> journeys;
  std::vector<std::string> parameters;  ///< Their names.
  std::optional<Failure> failure;       ///< Its kind, name and step.

  std::string source;  ///< The file that it was read from, if any.
};

std::string to_json(const TrailFile& file);

/// Throws the input error "bad_trail", naming `source`, the place and the cause.
TrailFile parse_trail_file(std::string_view json, const std::string& source);

/// `@FILE`, or the JSON itself.
TrailFile load_trail(std::string_view argument);

Artifact artifact_of(const Plan& plan, const Roster& roster);

/// Throws the input error "not_viable" for an unknown instance or step.
Plan plan_of(const Artifact& artifact, const Roster& roster);

}  // namespace runabout
