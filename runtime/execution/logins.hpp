// What a browser does before it can write: logging in through a form, and picking up a CSRF token.
#pragma once

#include "execution/actors.hpp"

namespace runabout {

/// Does the identity's form login, if it has one and has not yet.
void log_in(Context& context, const Identity& identity);

/// The identity's current token. Fetches a page if it has none.
std::string csrf_token(Context& context, const Identity& identity, const Csrf& csrf);

}  // namespace runabout
