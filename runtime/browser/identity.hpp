// Who a request is from: finding the actor, and adding its headers, cookies and credentials.
#pragma once

#include "browser/browser.hpp"
#include "browser/request_spec.hpp"

namespace runabout {

/// An actor on one of its guards, or a guest.
class Identity {
 public:
  /// Throws an input error that lists the known actors or guards.
  Identity(const Browser& browser, std::string_view actor, std::string_view guard);

  const std::string& name() const { return actor_.name; }
  const Fields& headers() const { return actor_.headers; }
  const Login& login() const { return login_; }
  const Guard* guard() const { return guard_; }

  bool uses_cookies() const { return !guard_ || guard_->kind != Guard::Kind::bearer; }

  /// Valid until the browser's next request.
  Session& session() const;

  /// Throws an input error if the actor or the request has session data that no guard would send.
  void check_session_data(const RequestSpec& spec) const;

  /// Adds what the actor always sends. The headers that the request already has win.
  void sign(Request& request, const Object& session_data) const;

 private:
  Value ask_authenticator(const Request& request, const Object& session_data) const;

  const Browser& browser_;
  Actor actor_;
  Login login_;
  const Guard* guard_ = nullptr;
};

}  // namespace runabout
