// How commands are told of a lane's port and stores.
#pragma once

#include "execution/target.hpp"

namespace runabout {

/// The target's port and stores.
std::vector<Placeholder> placeholders_for(const Target& target);

/// Those that tell a command where that store is, and so can tell it of a copy: "db", "db:main", "db.name".
std::vector<std::string> locating_placeholders(const StateSettings& state, const Address& store);

bool has_placeholder(const Command& command, const std::string& name);

/// Throws an input error for one that names no database, or no part of one.
void check_placeholders(const Command& command, std::string_view flag, const StateSettings& state);

/// The command with the target's port and stores filled in.
Command filled_in(Command command, const Target& target);

/// The same for a path, in which nothing needs quotes.
Path filled_in(const Path& path, const Target& target);

}  // namespace runabout
