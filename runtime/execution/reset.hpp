// What happens between trails: letting the app go quiet, resetting it, and undoing writes that came too late.
#pragma once

#include "execution/context.hpp"

namespace runabout {

/// Calls each journey's hooks of that kind, making the subject only if there are any.
void call_between_trails(Scene& scene, Hook kind, const std::function<Value()>& subject = {});

/// Whether the journey, the settings or earlier trails say that the app writes after it has answered.
bool expects_late_writes(Scene& scene);

/// Runs the settle hooks, and waits for the databases to be still.
void let_app_go_quiet(Scene& scene);

void bring_clock_back(Scene& scene);

/// The clock, the databases, the directories, the commands and then the hooks.
void reset_app(Scene& scene);

/// Resets again if anything was written since the last reset, and waits longer from then on.
void undo_late_writes(Scene& scene);

/// The same for writes that land within `period`.
void linger_for_late_writes(Scene& scene, Duration period);

}  // namespace runabout
