// What steps and hooks do, as calls of the SDK. Each function takes a node that the grammar has accepted.
#pragma once

#include "names.hpp"

namespace runabout::journey_file {

using Act = std::function<void(Scope&)>;

/// What an action takes from those around it.
struct Surroundings {
  Names& names;
  const std::vector<std::string>& guards;
  bool is_in_trail = true;
  const Node* actor = nullptr;
  const Node* guard = nullptr;
  std::string database = {};

  /// With the node's own `as`, `guard` and `db`.
  Surroundings inside(const Node& node) const;
};

/// The node's draws, request or other verb, and checks. If its `if` is false, the step has no effect.
Act read_step_action(const Node& node, const Surroundings& outer);
Act read_actions(std::span<const Node* const> nodes, const Surroundings& outer);
std::function<bool(const Scope&)> read_conditions(std::span<const Node* const> nodes,
                                                  const Surroundings& around);

/// Gives a function that adds the logins and headers to an actor.
std::function<void(Actor&, const Scope&)> read_actor(const Node::Entry& entry, const Surroundings& around);

/// "3", "1..3", "1.." or "..3". An end that is left out is empty.
std::pair<std::string_view, std::string_view> ends_of_range(std::string_view text);
std::chrono::milliseconds read_duration(std::string_view text, Place place);

}  // namespace runabout::journey_file
