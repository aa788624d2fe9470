// The ways in which frameworks write the URL of a SQLite file.
#pragma once

#include "database/address.hpp"

namespace runabout {

/// Sets the path and the spelling from `text`, which follows the address's scheme.
void read_sqlite_url(std::string_view text, const std::filesystem::path& folder, Address& address);

/// With the absolute path.
std::string spelled_sqlite_url(const Address& address);

}  // namespace runabout
