// How commands are told of a lane's port and stores.
#pragma once

#include "execution/target.hpp"

namespace runabout {

/// The names by which commands can refer to that store, such as "db" and "db:main".
std::vector<std::string> placeholders_of(const StateSettings& state, const Address& store);

/// The command with the target's port and stores filled in.
Command filled_in(Command command, const Target& target);

/// The same for a path, in which nothing needs quotes.
Path filled_in(const Path& path, const Target& target);

}  // namespace runabout
