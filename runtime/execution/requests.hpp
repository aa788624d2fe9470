// A journey's requests: sent by its instance's browser, judged by its hooks, and recorded in the trail.
#pragma once

#include "browser/request_spec.hpp"
#include "execution/commands.hpp"
#include "execution/context.hpp"

namespace runabout {

ReplyPointer send(Context& context, const RequestSpec& spec);
std::vector<ReplyPointer> send_together(Context& context, const std::vector<RequestSpec>& specs);

struct Race {
  std::string database;
  std::string table;
  RequestSpec request;
  std::int64_t writes = 1;
  Duration patience{};
};

/// Holds the request just before a drawn write to the table, until the competitor has ended or is blocked.
/// Gives both replies. If that never came about, the execution has no effect.
std::vector<ReplyPointer> run_race(Context& context, const Race& race, const RequestSpec& competitor);

/// The same, but gives the command's output beside the reply.
std::pair<ReplyPointer, std::string> run_race(Context& context, const Race& race,
                                              const JourneyCommand& competitor);

void log_in(Context& context, std::string_view actor, std::string_view guard);
void log_out(Context& context, std::string_view actor, std::string_view guard);

/// Null if the actor has no such cookie.
Value cookie_of(Context& context, std::string_view actor, std::string_view guard, std::string_view name);

}  // namespace runabout
