// Replaces secrets with named placeholders, such as {{SECRET_ANA_PASSWORD}}.
#pragma once

#include "report/mask/secrets.hpp"
#include "run/result.hpp"

namespace runabout {

/// Masks the known secrets, and those that their place gives away, wherever else they appear too. One value
/// gets one placeholder for as long as `secrets` lasts. Names, artifacts and replay commands stay as they
/// are.
Result masked(Result result, Secrets& secrets);
RunResult masked(RunResult run, Secrets& secrets);
ReportedTrail masked(ReportedTrail trail, Secrets& secrets);

/// The same for one message of ours.
std::string masked(std::string_view message, Secrets& secrets);

}  // namespace runabout
