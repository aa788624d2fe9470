// The forum as a JSON API. A member names themselves in the X-Member header.
#pragma once

#include <httplib.h>

#include "forum.hpp"

namespace forum {

/// `forum` and `db` must outlive the server.
void add_routes(httplib::Server& server, Forum& forum, Database& db);

}  // namespace forum
