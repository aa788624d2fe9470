// Describing requests, and sending them as an actor.
#pragma once

#include <runabout/response.hpp>

namespace runabout::inline sdk {

/// A path, or a pattern whose `{}` are filled with encoded values: `{"/posts/{}/votes", id}`.
class Path {
 public:
  /// A pointer with no slash at its start is what `"/posts/" + id` leaves.
  template <std::convertible_to<const char*> Text>
  Path(Text&& path, Place place = Place())
      : pattern_(path) {  // NOLINT(bugprone-forwarding-reference-overload)
    if constexpr (std::is_pointer_v<std::remove_reference_t<Text>>) check_start(place);
  }
  Path(const Link& link, Place place = Place())
      : pattern_(link.base_.empty() ? std::string(link) : link.url(place)), referrer_(link.page_) {}
  Path(std::string path) : pattern_(std::move(path)) {}
  template <typename... Items>
  Path(std::string pattern, const Value& first, const Items&... rest)
      : pattern_(std::move(pattern)), values_({first, Value(rest)...}) {}

 private:
  friend class Request;

  void check_start(Place place) const {
    if (pattern_.starts_with('/') || pattern_.starts_with("http")) return;
    abort(
        detail::prefix(place) + "the path \"" + pattern_ +
        R"(" must start with a slash. "/posts/" + id compiles, but does not append; write {"/posts/{}", id}.)");
  }

  std::string pattern_;
  Values values_;
  std::string referrer_;
};

/// A file for a form's field.
inline Value upload(std::string_view filename, std::string_view content,
                    std::string_view type = "application/octet-stream") {
  return {{"filename", filename}, {"content", Value::blob(content)}, {"type", type}};
}

/// A request that has not been sent. Start one with `runabout::post(...)` and its siblings.
class [[nodiscard("it is not sent until you call send()")]] Request {
 public:
  /// A body other than null is sent as JSON.
  [[gnu::noinline]] Request(std::string_view method, const Path& path, const Value& json_body = {},
                            Place place = Place())
      : method_(method),
        pattern_(path.pattern_),
        path_values_(path.values_),
        place_(place),
        referrer_(path.referrer_) {
    if (!referrer_.empty()) navigate();
    if (!json_body.is_null()) json(json_body);
  }

  Request& as(std::string_view actor, std::string_view guard = "") {
    actor_ = actor;
    guard_ = guard;
    return *this;
  }

  /// A list repeats the name.
  Request& query(std::string_view name, const Value& value) { return add(query_, name, value); }
  Request& header(std::string_view name, const Value& value) { return add(headers_, name, value); }
  /// For the actor's authenticator.
  Request& session(std::string_view name, const Value& value) { return add(session_, name, value); }

  Request& json(const Value& value) { return with_body(RUNABOUT_BODY_JSON, value); }
  /// URL-encoded, or multipart if a field is an `upload`.
  Request& form(const Value& fields) { return with_body(RUNABOUT_BODY_FORM, fields); }
  Request& multipart(const Value& fields) { return with_body(RUNABOUT_BODY_MULTIPART, fields); }
  Request& raw(std::string_view bytes, std::string_view content_type) {
    return header("Content-Type", content_type).with_body(RUNABOUT_BODY_RAW, Value::blob(bytes));
  }

  Request& follow_redirects() { return flag(RUNABOUT_FOLLOW_REDIRECTS); }
  /// Asks for HTML, as a browser does when it opens a page.
  Request& navigate() { return flag(RUNABOUT_NAVIGATE); }
  /// Its success does not count as the step's effect.
  Request& preparatory() { return flag(RUNABOUT_PREPARATORY); }
  /// That 5xx is a rejection here, and no failure.
  Request& allow_error(int status) {
    expected_error_ = status;
    return *this;
  }

  [[gnu::noinline]] Response send() const {
    const runabout_request request = lend();
    runabout_response response = detail::blank_response();
    detail::call(&runabout_host::send, &request, &response);
    return Response(response);
  }

  [[gnu::noinline]] runabout_request lend() const {
    using detail::lend;
    return {sizeof(runabout_request),
            flags_,
            lend(place_),
            lend(actor_),
            lend(guard_),
            lend(method_),
            lend(pattern_),
            path_values_.lend(),
            query_.lend(),
            headers_.lend(),
            session_.lend(),
            body_kind_,
            expected_error_,
            body_.lend(),
            lend(page_),
            lend(form_),
            page_headers_.lend(),
            lend(referrer_)};
  }

  [[gnu::noinline]] Request(const Request&) = default;
  [[gnu::noinline]] Request& operator=(const Request&) = default;
  [[gnu::noinline]] ~Request() = default;

 private:
  friend Request submit(const Response& page, std::string_view form, const Value& changes, Place place);

  Request& add(Value& object, std::string_view name, const Value& value) {
    object.add(name, value);
    return *this;
  }
  Request& flag(std::uint32_t bit) {
    flags_ |= bit;
    return *this;
  }
  Request& with_body(std::int32_t kind, const Value& body) {
    body_kind_ = kind;
    body_ = body;
    return *this;
  }

  std::string method_;
  std::string pattern_;
  Values path_values_;
  Place place_;
  std::string referrer_;
  std::string actor_;
  std::string guard_;
  Value query_;
  Value headers_;
  Value session_;
  Value body_;
  std::string page_;
  Value page_headers_;
  std::string form_;
  std::uint32_t flags_ = 0;
  std::int32_t body_kind_ = RUNABOUT_BODY_NONE;
  std::int32_t expected_error_ = 0;
};

inline Request get(const Path& path, Place place = Place()) { return {"GET", path, {}, place}; }
inline Request post(const Path& path, const Value& json = {}, Place place = Place()) {
  return {"POST", path, json, place};
}
inline Request put(const Path& path, const Value& json = {}, Place place = Place()) {
  return {"PUT", path, json, place};
}
inline Request patch(const Path& path, const Value& json = {}, Place place = Place()) {
  return {"PATCH", path, json, place};
}
inline Request del(const Path& path, const Value& json = {}, Place place = Place()) {
  return {"DELETE", path, json, place};
}

/// The form that the CSS selector picks out of `page`, as a browser would submit it with those fields
/// changed. Null or false removes a field, and true checks a box or presses a button. If none is
/// pressed, the first is.
inline Request submit(const Response& page, std::string_view form, const Value& changes = {},
                      Place place = Place()) {
  Request request("POST", page.url(), {}, place);
  request.page_ = page.body();
  request.page_headers_ = page.headers();
  request.form_ = form;
  return request.with_body(RUNABOUT_BODY_PAGE_FORM, changes);
}

/// Sends requests as one actor.
class Client {
 public:
  Client(std::string_view actor, std::string_view guard) : actor_(actor), guard_(guard) {}

  Response send(Request request) const { return request.as(actor_, guard_).send(); }

  Response get(const Path& path, Place place = Place()) const { return request("GET", path, {}, place); }
  Response head(const Path& path, Place place = Place()) const { return request("HEAD", path, {}, place); }
  Response options(const Path& path, Place place = Place()) const {
    return request("OPTIONS", path, {}, place);
  }
  Response post(const Path& path, const Value& json = {}, Place place = Place()) const {
    return request("POST", path, json, place);
  }
  Response put(const Path& path, const Value& json = {}, Place place = Place()) const {
    return request("PUT", path, json, place);
  }
  Response patch(const Path& path, const Value& json = {}, Place place = Place()) const {
    return request("PATCH", path, json, place);
  }
  Response del(const Path& path, const Value& json = {}, Place place = Place()) const {
    return request("DELETE", path, json, place);
  }
  Response post_form(const Path& path, const Value& fields = {}, Place place = Place()) const {
    return send(sdk::post(path, {}, place).form(fields));
  }

  Response submit(const Response& page, std::string_view form, const Value& changes = {},
                  Place place = Place()) const {
    return send(sdk::submit(page, form, changes, place));
  }
  /// Fetches the page first. If that is rejected, it is the response.
  Response submit(const Path& page, std::string_view form, const Value& changes = {},
                  Place place = Place()) const {
    const Response fetched = send(sdk::get(page, place).navigate().follow_redirects().preparatory());
    return fetched.rejected() ? fetched : submit(fetched, form, changes, place);
  }

  /// Does the form login now. Done in `set_up`, it serves every trail.
  void log_in() const { detail::call(&runabout_host::log_in, detail::lend(actor_), detail::lend(guard_)); }

  /// Forgets the actor's cookies. It then stays logged out until `log_in`.
  void log_out() const { detail::call(&runabout_host::log_out, detail::lend(actor_), detail::lend(guard_)); }

  /// Empty if the actor has no such cookie.
  std::string cookie(std::string_view name) const {
    using detail::lend;
    const Value value = detail::fetch(&runabout_host::cookie, lend(actor_), lend(guard_), lend(name));
    return value.is_null() ? "" : value.text();
  }

 private:
  [[gnu::noinline]] Response request(const char* method, const Path& path, const Value& json,
                                     Place place) const {
    return Request(method, path, json, place).as(actor_, guard_).send();
  }

  std::string actor_;
  std::string guard_;
};

}  // namespace runabout::inline sdk
