// A URL's options are written for the app's driver. These pick out the ones that say how to reach the server,
// under the names that our client libraries have for them. They connect to nothing.
#pragma once

#include <map>
#include <string>

#include "database/address.hpp"

namespace runabout {

struct Endpoint {
  std::string host;  ///< Or the path of a socket; for PostgreSQL, of its folder.
  std::string port;
};

/// With the options applied, and with the engine's defaults.
Endpoint endpoint_of(const Address& server);

std::string libpq_url(Address address);

/// Under SOCI's names. Throws an input error if the URL demands TLS, and we could not use it.
std::map<std::string, std::string> mysql_settings(const Address& address);

}  // namespace runabout
