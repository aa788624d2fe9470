// Requests, and what is expected and remembered of their responses.
#pragma once

#include "actions.hpp"

namespace runabout::journey_file {

/// Empty if the node describes no request. The function may first fetch a page; if that is rejected, it gives
/// nothing.
std::function<std::optional<Request>(Scope&)> read_request(const Node& node, const Surroundings& around);
std::function<Command(const Scope&)> read_command(const Node& node, const Surroundings& around);

/// What an action led to. With no response of its own, it speaks of the last one.
struct Result {
  std::optional<Response> own = {};
  std::string output = {};

  const Response& response() { return own ? *own : own.emplace(Context::current().last_response()); }
};

/// The node's `expect`, `remember` and `push`.
std::function<void(Scope&, Result)> read_follow_up(const Node& node, const Surroundings& around);

/// Whether it redirects to a path that matches the shell pattern.
bool redirects_to(const Response& response, const std::string& pattern);

}  // namespace runabout::journey_file
