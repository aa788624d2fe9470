// Journeys for tests/cli/apps/web.py. Most check for themselves what the app says it received.
#include <runabout/runabout.hpp>

using namespace std::chrono_literals;
using runabout::Context;
using runabout::Value;

namespace {

Value who(const runabout::Client& client) { return client.get("/me").json("/user"); }

void declare_web_login(runabout::Journey& journey) {
  journey.form_guard("web", "/login", "name", "password");
  journey.actor("ana").login("web", "ana", runabout::param("password", "ana-password"));
}

}  // namespace

RUNABOUT_JOURNEY("requests", journey) {
  journey.step("verbs").act([](Context& ctx) {
    const auto ana = ctx.as("ana");
    ana.post("/echo", {{"title", "Hé"}, {"ids", {1, 2}}})
        .expect_json("/method", "POST")
        .expect_json("/body", R"({"title":"Hé","ids":[1,2]})")
        .expect_json("/headers/content-type", "application/json");
    ana.put("/echo", {{"a", nullptr}}).expect_json("/method", "PUT");
    ana.patch("/echo").expect_json("/method", "PATCH").expect_json("/headers/content-length", "0");
    ana.del("/echo", {{"a", 1}}).expect_json("/method", "DELETE").expect_json("/body", R"({"a":1})");
    ctx.expect_equal(ana.options("/echo").expect_json("/method", "OPTIONS").method(), "OPTIONS");
    ctx.expect(ana.head("/echo").expect_status(200).body().empty());
    ana.get("/echo").expect_json("/method", "GET").expect_json("/body", "");
  });
  journey.step("addresses").act([](Context& ctx) {
    ctx.guest()
        .get({"/echo/{}/{}/{}", "a/b c?", 7, ".."})
        .expect_json("/path", "/echo/a%2Fb%20c%3F/7/%2E%2E");
    runabout::get("/echo?x=1")
        .query("q", "a&b=é")
        .query("id", {1, 2})
        .send()
        .expect_json("/path", "/echo?x=1&q=a%26b%3D%C3%A9&id=1&id=2");
  });
  journey.step("bodies").act([](Context& ctx) {
    ctx.guest()
        .post_form("/echo", {{"a b", "c+d"}, {"n", {1, 2}}})
        .expect_json("/body", "a%20b=c%2Bd&n=1&n=2");
    runabout::post("/echo")
        .raw("<a/>", "text/xml")
        .send()
        .expect_json("/body", "<a/>")
        .expect_json("/headers/content-type", "text/xml");
    ctx.guest()
        .post_form("/echo", {{"note", "hi"}, {"file", runabout::upload("a.txt", "one\r\ntwo", "text/plain")}})
        .expect_json("/parts", Value::list({{"note", nullptr, "hi"}, {"file", "a.txt", "one\r\ntwo"}}));
    ctx.expect_equal(ctx.guest().get("/gzip").body(), "unpacked");
  });
  journey.step("redirects").act([](Context& ctx) {
    ctx.expect_equal(ctx.guest().post("/redirect/303?/things/42/edit").expect_status(303).location_id(), 42);
    runabout::post("/redirect/303?/echo", {{"a", 1}})
        .follow_redirects()
        .send()
        .expect_json("/method", "GET")
        .expect_json("/body", "");
    runabout::post("/redirect/307?/echo", {{"a", 1}})
        .follow_redirects()
        .send()
        .expect_json("/body", R"({"a":1})");
    runabout::get("/redirect/302?/elsewhere").query("x", 1).follow_redirects().send();
    runabout::get("/leave").follow_redirects().send().expect_status(302);
  });
  journey.invariant("asks by itself", [](Context& ctx) {
    const std::string before = ctx.last_response().url();
    ctx.guest().get("/echo/invariant");
    ctx.expect_equal(ctx.last_response().url(), before);
  });
}

RUNABOUT_JOURNEY("actors", journey) {
  declare_web_login(journey);
  journey.guard("signed", [](Context&, runabout::Authentication& login) {
    login.header("X-User", login.user() + "/" + login.session("team").text());
  });
  journey.actor("ben").login("web", "ben", "ben-password").bearer("ben-token").header("X-Team", "blue");
  journey.actor("cleo").basic("cleo", "cleo-password").header("Content-Type", "application/x+json");
  journey.actor("dan").login("signed", "dan").session("team", "red");

  journey.step("identities").repeatable(2, 2).act([](Context& ctx) {
    ctx.expect_equal(who(ctx.as("ana")), "ana by cookie");
    ctx.expect_equal(who(ctx.as("ben")), "ben by cookie");
    ctx.expect_equal(who(ctx.as("ben", "bearer")), "ben by token");
    ctx.expect(!ctx.as("ben", "bearer").get("/echo").has("/headers/cookie"));
    ctx.expect_equal(who(ctx.as("cleo")), "cleo by basic");
    ctx.expect_equal(who(ctx.as("dan")), "dan/red by header");
    runabout::get("/me")
        .as("dan")
        .session("team", "green")
        .send()
        .expect_json("/user", "dan/green by header");
    ctx.expect_equal(who(ctx.guest()), nullptr);
  });
  journey.step("headers").act([](Context& ctx) {
    ctx.as("ben").get("/echo").expect_json("/headers/x-team", "blue");
    runabout::get("/echo")
        .as("ben")
        .header("x-team", "gold")
        .header("X-Empty", "")
        .send()
        .expect_json("/headers/x-team", "gold")
        .expect_json("/headers/x-empty", "");
    ctx.expect(!ctx.as("ana").get("/echo").has("/headers/x-team"));
    ctx.as("cleo").post("/echo", {{"a", 1}}).expect_json("/headers/content-type", "application/x+json");
  });
  journey.step("register").act([](Context& ctx) {
    ctx.add_actor(runabout::Actor("eve").bearer("eve-token"));
    ctx.expect_equal(who(ctx.as("eve")), "eve by token");
    ctx.expect(ctx.guest().cookie("visited").empty());
    ctx.guest().get("/visit");
    ctx.expect_equal(ctx.guest().cookie("visited"), "yes");
  });
}

RUNABOUT_JOURNEY("saved login", journey) {
  declare_web_login(journey);
  journey.set_up([](Context& ctx) { ctx.as("ana").log_in(); });
  journey.step("look").act([](Context& ctx) { ctx.expect_equal(who(ctx.as("ana")), "ana by cookie"); });
  journey.step("log out").after("look").act([](Context& ctx) {
    ctx.as("ana").post("/logout");
    ctx.expect_equal(who(ctx.as("ana")), nullptr);
  });
}

RUNABOUT_JOURNEY("forms", journey) {
  declare_web_login(journey);
  const std::string source = runabout::param("source", "input");
  runabout::Csrf token = source == "cookie" ? runabout::Csrf::cookie("csrf") : runabout::Csrf::input("_csrf");
  if (source == "meta") token = runabout::Csrf::meta("csrf-token");
  journey.csrf(token.field("_csrf").header("X-CSRF").page("/page"));
  journey.step("post").act([](Context& ctx) {
    ctx.as("ana").post_form("/guarded", {{"a", 1}}).expect_status(200);
    ctx.as("ana").post("/guarded", {{"a", 1}}).expect_status(200);
    ctx.as("ana").post_form("/guarded", {{"_csrf", nullptr}}).expect_status(403);
  });
  journey.step("submit").act([](Context& ctx) {
    const auto page = ctx.as("ana").get("/page");
    ctx.expect_equal(page.select("h1"), "Edit & save");
    ctx.expect_equal(page.select("a.next", "href"), "/page?n=2");
    ctx.as("ana")
        .submit(page, "#edit", {{"title", "New"}, {"public", false}, {"pinned", true}, {"save", true}})
        .expect_json("/fields", "_method=put&title=New&tag=a&tag=b&public=0&pinned=yes&size=2&save=Save");
    ctx.as("ana").submit("/page", "input[name=q]", {{"q", "x y"}}).expect_json("/path", "/echo?q=x+y");
  });
}

RUNABOUT_JOURNEY("judged", journey) {
  journey.judge([](const runabout::Response& response) {
    return response.shows(".error") ? runabout::rejected(response.select(".error")) : runabout::Verdict();
  });
  journey.judge([](const runabout::Response& response) {
    if (response.status() == 503) return runabout::rejected("busy");
    return response.status() == 404 ? runabout::accepted() : runabout::Verdict();
  });
  journey.step("error box").act([](Context& ctx) {
    const auto response = ctx.guest().post("/invalid");
    if (!runabout::param("insist", "").empty()) response.expect_accepted();
  });
  journey.step("busy").act([](Context& ctx) { ctx.guest().get("/status/503"); });
  journey.step("allowed").act([](Context&) { runabout::get("/status/500").allow_error(500).send(); });
  journey.step("missing").act([](Context& ctx) { ctx.guest().get("/status/404"); });
  journey.step("forbidden").act([](Context& ctx) { ctx.guest().get("/status/403"); });
  journey.step("mixed").act([](Context& ctx) {
    ctx.guest().get("/status/403");
    ctx.guest().get("/echo");
  });
}

RUNABOUT_JOURNEY("one request", journey) {
  declare_web_login(journey);
  journey.step("noise").repeatable().act([](Context& ctx) { ctx.guest().get("/echo"); });
  journey.step("request").act([](Context&) {
    auto request = runabout::post(runabout::param("path"))
                       .as(runabout::param("actor", ""))
                       .header("X-Note", runabout::param("note", ""));
    if (!runabout::param("follow", "").empty()) request.follow_redirects();
    request.send().expect_status(200);
  });
}

RUNABOUT_JOURNEY("late writes", journey) {
  const std::string remedy = runabout::param("remedy", "");
  journey.step("post").act([](Context& ctx) { ctx.guest().post("/late/" + runabout::param("delay")); });
  auto& counted =
      journey.invariant("the count is right", "SELECT n FROM totals WHERE n <> (SELECT count(*) FROM notes)");
  if (remedy == "eventually") counted.eventually(10s);
  if (remedy == "settle") journey.settle([](Context& ctx) { ctx.guest().post("/flush"); });
}

RUNABOUT_JOURNEY("last write", journey) {
  journey.step("noise").repeatable().act([](Context& ctx) { ctx.guest().get("/echo"); });
  journey.step("post").after("noise").act([](Context& ctx) { ctx.guest().post("/late/100"); });
  journey.invariant("nothing is counted", "SELECT n FROM totals WHERE n > 0");
  journey.settle([](Context& ctx) { ctx.guest().post("/flush"); });
}

RUNABOUT_JOURNEY("stragglers", journey) {
  journey.step("wait").repeatable(3, 3).act([](Context& ctx) { ctx.guest().get("/sleep/30"); });
  journey.step("post").act([](Context& ctx) { ctx.guest().post("/late/50"); });
  journey.invariant("no count without a note", "SELECT n FROM totals WHERE n > (SELECT count(*) FROM notes)");
}
