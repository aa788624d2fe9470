// Who sends requests, and how they log in.
#pragma once

#include <runabout/value.hpp>

namespace runabout::inline sdk {

class Actor {
 public:
  explicit Actor(std::string_view name) : name_(name) {}

  /// Logs in on one of the journey's guards. A request that names no guard uses the first login.
  Actor& login(std::string_view guard, std::string_view user, std::string_view secret = "") {
    logins_.push_back({std::string(guard), std::string(user), std::string(secret)});
    return *this;
  }
  Actor& bearer(std::string_view token) { return login("bearer", name_, token); }
  Actor& basic(std::string_view user, std::string_view password) { return login("basic", user, password); }

  Actor& header(std::string_view name, const Value& value) {
    headers_.add(name, value);
    return *this;
  }
  /// For the guard's authenticator.
  Actor& session(std::string_view name, const Value& value) {
    session_.add(name, value);
    return *this;
  }

  void add_to_host() const {
    using detail::lend;
    std::vector<runabout_login> logins(logins_.size());
    for (std::size_t i = 0; i < logins.size(); ++i) {
      logins[i] = {lend(logins_[i].guard), lend(logins_[i].user), lend(logins_[i].secret)};
    }
    const runabout_actor actor{sizeof actor,  lend(name_),     logins.data(),
                               logins.size(), headers_.lend(), session_.lend()};
    detail::call(&runabout_host::add_actor, &actor);
  }

 private:
  struct Login {
    std::string guard;
    std::string user;
    std::string secret;
  };

  std::string name_;
  std::vector<Login> logins_;
  Value headers_;
  Value session_;
};

/// What an authenticator knows of the request about to go out, and what it adds.
class Authentication {
 public:
  explicit Authentication(Value subject) : subject_(std::move(subject)) {}

  std::string actor() const { return subject_["actor"].text(); }
  std::string user() const { return subject_["user"].text(); }
  std::string secret() const { return subject_["secret"].text(); }
  /// The request's own, else the actor's, else null.
  Value session(std::string_view name) const { return subject_["session"][name]; }
  std::string method() const { return subject_["method"].text(); }
  std::string url() const { return subject_["url"].text(); }
  std::string body() const { return subject_["body"].text(); }

  void header(std::string_view name, const Value& value) { headers_.add(name, value); }
  void cookie(std::string_view name, const Value& value) { cookies_.add(name, value); }

  Value answer() const { return {{"headers", headers_}, {"cookies", cookies_}}; }

 private:
  Value subject_;
  Value headers_;
  Value cookies_;
};

/// Where the app keeps its CSRF token, and how it wants it back: `Csrf::meta("csrf-token").header("X-CSRF")`.
class Csrf {
 public:
  static Csrf cookie(std::string_view name) { return {RUNABOUT_CSRF_COOKIE, name}; }
  static Csrf meta(std::string_view name) { return {RUNABOUT_CSRF_META, name}; }
  static Csrf input(std::string_view name) { return Csrf(RUNABOUT_CSRF_FIELD, name).field(name); }

  /// For forms.
  Csrf& field(std::string_view name) { return set(field_, name); }
  /// For other requests, and for forms if there is no field.
  Csrf& header(std::string_view name) { return set(header_, name); }
  /// The page to fetch when an actor has no token yet, if not "/".
  Csrf& page(std::string_view path) { return set(page_, path); }

  void add_to_host() const {
    using detail::lend;
    const runabout_csrf csrf{sizeof csrf, source_, lend(name_), lend(field_), lend(header_), lend(page_)};
    detail::call(&runabout_host::add_csrf, &csrf);
  }

 private:
  Csrf(std::int32_t source, std::string_view name) : source_(source), name_(name) {}

  Csrf& set(std::string& member, std::string_view text) {
    member = text;
    return *this;
  }

  std::int32_t source_;
  std::string name_;
  std::string field_;
  std::string header_;
  std::string page_;
};

}  // namespace runabout::inline sdk
