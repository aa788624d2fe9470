// Who can send requests, how they log in, and what a browser keeps for them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "http/cookies.hpp"
#include "support/exchange.hpp"
#include "support/value.hpp"

namespace runabout {

/// A way of logging in.
struct Guard {
  enum class Kind { form, bearer, basic, authenticator };

  Kind kind = Kind::form;
  std::string name;
  std::string path;
  std::string user_field;
  std::string secret_field;
  std::string scheme;
};

struct Login {
  std::string guard;
  std::string user;
  std::string secret;
};

struct Actor {
  std::string name;
  std::vector<Login> logins;
  Fields headers;
  Object session;
};

struct Csrf {
  enum class Source { cookie, meta, field };

  Source source = Source::cookie;
  std::string name;
  std::string field;
  std::string header;
  std::string page;
};

/// What a journey declares.
struct Accounts {
  std::vector<Guard> guards;
  std::vector<Actor> actors;
  std::optional<Csrf> csrf;
};

/// Where a form login stands. An actor who is out stays out until told to log in.
enum class Standing : std::uint8_t { not_yet, in, out };

/// What one actor keeps on one guard.
struct Session {
  std::string actor;
  std::string guard;
  CookieJar jar;
  Standing standing = Standing::not_yet;
  std::string csrf_page;  ///< The latest page that held the token, read only when needed.
  std::string csrf_token;
  std::string page_url;            ///< Of the latest page that it opened.
  bool shares_login_path = false;  ///< The app serves other pages at its login's path.
};

/// What one instance has gathered while playing.
struct BrowserState {
  std::vector<Actor> actors;  ///< Besides the journey's own, which they override.
  std::vector<Session> sessions;
  std::vector<std::string> given_sections;  ///< How the app's own paths start, under a base URL with a path.
};

/// Replaces any actor of that name, and logs that one out.
void add_actor(BrowserState& state, Actor actor);

/// Its passwords and tokens.
std::vector<std::string> secrets_of(const Actor& actor);

}  // namespace runabout
