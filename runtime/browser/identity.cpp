#include "browser/identity.hpp"

#include <algorithm>
#include <utility>

#include "http/form_data.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

Actor actor_named(const Browser& browser, std::string_view name) {
  if (name.empty()) return {};
  std::vector<std::string> known;
  for (const std::vector<Actor>* actors : {&std::as_const(browser.state.actors), &browser.accounts.actors}) {
    if (const auto found = std::ranges::find(*actors, name, &Actor::name); found != actors->end())
      return *found;
    for (const Actor& actor : *actors) known.push_back(actor.name);
  }
  if (known.empty()) return {std::string(name)};
  throw input_error(
      "unknown_actor",
      R"(unknown actor "{}".{} The known ones are {}; declare it on the journey, or add it in an earlier step.)",
      name, did_you_mean(name, known), quoted_list(known));
}

const Guard& guard_named(const Accounts& accounts, const std::string& name) {
  static const std::vector<Guard> built_in{{Guard::Kind::bearer, "bearer"}, {Guard::Kind::basic, "basic"}};
  std::vector<std::string> known;
  for (const std::vector<Guard>* guards : {&accounts.guards, &built_in}) {
    if (const auto found = std::ranges::find(*guards, name, &Guard::name); found != guards->end())
      return *found;
    for (const Guard& guard : *guards) known.push_back(guard.name);
  }
  throw input_error("unknown_guard",
                    R"(unknown guard "{}".{} The known ones are {}; declare it on the journey.)", name,
                    did_you_mean(name, known), quoted_list(known));
}

Fields fields_at(const Value& object, std::string_view name) {
  const Value* fields = object.find(name);
  return fields ? fields_of(*fields) : Fields();
}

void add_cookies(Fields& headers, const Fields& cookies) {
  const std::string* own = find_header(headers, "Cookie");
  std::string line = own ? *own : "";
  const std::string given = "; " + line;
  for (const auto& [name, value] : cookies) {
    if (given.find("; " + name + "=") == std::string::npos)
      line += fmt::format("{}{}={}", line.empty() ? "" : "; ", name, value);
  }
  if (!line.empty()) set_header(headers, {"Cookie", line});
}

}  // namespace

Identity::Identity(const Browser& browser, std::string_view actor, std::string_view guard)
    : browser_(browser), actor_(actor_named(browser, actor)) {
  const auto found =
      guard.empty() ? actor_.logins.begin() : std::ranges::find(actor_.logins, guard, &Login::guard);
  if (found != actor_.logins.end()) {
    login_ = *found;
    guard_ = &guard_named(browser.accounts, login_.guard);
  } else if (!guard.empty()) {
    std::vector<std::string> guards(actor_.logins.size());
    std::ranges::transform(actor_.logins, guards.begin(), &Login::guard);
    throw input_error("unknown_guard",
                      R"(the actor "{}" has no login on the guard "{}", only on {}; give it one)", actor,
                      guard, quoted_list(guards));
  }
}

Session& Identity::session() const {
  std::vector<Session>& sessions = browser_.state.sessions;
  for (Session& each : sessions) {
    if (each.actor == actor_.name && each.guard == login_.guard) return each;
  }
  return sessions.emplace_back(Session{actor_.name, login_.guard});
}

void Identity::check_session_data(const RequestSpec& spec) const {
  const auto sends_it = [&](const Login& login) {
    return guard_named(browser_.accounts, login.guard).kind == Guard::Kind::authenticator;
  };
  const bool loses_actors = !actor_.session.empty() && std::ranges::none_of(actor_.logins, sends_it);
  const bool loses_requests = !spec.session.empty() && !(guard_ && sends_it(login_));
  if (!loses_actors && !loses_requests) return;
  throw input_error(
      "bad_request",
      R"({}no guard sends the session data "{}" of {}; give the actor a login on a journey.guard(name, )"
      "authenticate) that passes it to the app, or use header()",
      spec.place.prefix(), (loses_actors ? actor_.session : spec.session).front().name,
      loses_actors ? '"' + actor_.name + '"' : "the request");
}

void Identity::sign(Request& request, const Object& session_data) const {
  Fields defaults = actor_.headers;
  Fields cookies;
  if (guard_ && guard_->kind == Guard::Kind::bearer) {
    set_header(defaults,
               {"Authorization", (guard_->scheme.empty() ? "Bearer" : guard_->scheme) + " " + login_.secret});
  } else if (guard_ && guard_->kind == Guard::Kind::basic) {
    set_header(defaults, {"Authorization", basic_authorization(login_.user, login_.secret)});
  } else if (guard_ && guard_->kind == Guard::Kind::authenticator) {
    const Value answer = ask_authenticator(request, session_data);
    for (Field& header : fields_at(answer, "headers")) set_header(defaults, std::move(header));
    cookies = fields_at(answer, "cookies");
  }
  std::erase_if(defaults, [&](const Field& header) { return find_header(request.headers, header.name); });
  request.headers.insert(request.headers.end(), defaults.begin(), defaults.end());

  add_cookies(request.headers, cookies);

  const Clock& clock = browser_.clock;
  clock.stamp(request.headers);
  if (uses_cookies()) add_cookies(request.headers, session().jar.for_path(path_of(request.url), clock.now()));
}

Value Identity::ask_authenticator(const Request& request, const Object& session_data) const {
  Object session = session_data;
  for (const Member& member : actor_.session) {
    if (std::ranges::find(session, member.name, &Member::name) == session.end()) session.push_back(member);
  }
  return browser_.host.authenticate(*guard_, Object{{"actor", actor_.name},
                                                    {"user", login_.user},
                                                    {"secret", login_.secret},
                                                    {"session", std::move(session)},
                                                    {"method", request.method},
                                                    {"url", request.url},
                                                    {"body", request.body}});
}

}  // namespace runabout
