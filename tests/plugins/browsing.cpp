// Journeys that move through pages as a browser does.
#include <runabout/runabout.hpp>

using runabout::Context;
using runabout::param;
using runabout::Value;

namespace {

void make_move(Context& ctx, const runabout::Client& client, const Value& move) {
  const std::string verb = move[0].text();
  const std::string object = move[1].text();
  if (verb == "get") client.get(object);
  if (verb == "post") client.post(object);
  if (verb == "post_form") client.post_form(object, {{"a", 1}});
  if (verb == "follow") client.send(runabout::post(object).follow_redirects()).expect_status(200);
  if (verb == "submit") client.submit(object, "form", move[2]);
  if (verb == "header") client.get(ctx.last_response().header(object));
  if (verb == "link") client.get(ctx.last_response().select(object, "href"));
  if (verb == "last link") client.get(ctx.last_response().links(object).back().url());
  if (verb == "kept") client.get(ctx.last_response().select_all(object, "href")[0].text() + "/edit");
  if (verb == "shows") ctx.expect_equal(ctx.last_response().select("p"), object);
}

}  // namespace

// For apps/django_club.py and apps/sveltekit.
RUNABOUT_JOURNEY("club", journey) {
  journey.form_guard("web", "/login", "username", "password");
  journey.actor("ana").login("web", "ana", param("password", "ana-password"));
  journey.actor("ben").login("web", "ben", "ben-password");
  const std::string token = param("csrf", "");
  if (!token.empty()) journey.csrf(runabout::Csrf::cookie(token).header("X-CSRFToken"));

  journey.step("join").act([](Context& ctx) {
    const auto ana = ctx.as("ana");
    const auto board = ana.get(ana.submit("/board", "#seat").header("location")).expect_status(200);
    ctx.expect_equal(ana.get(board.select("a", "href")).select("#tab"), "seats");
    ana.submit(board, "#seat").expect_status(409);
  });
  journey.step("leave").act([](Context& ctx) { ctx.as("ana").submit("/board", "#leave"); });
  journey.step("edit").act([token](Context& ctx) {
    const auto ben = ctx.as("ben");
    ben.submit("/board", "#edit").expect_accepted();
    ctx.expect_equal(ctx.query_value("SELECT title FROM clubs"), "Café");
    ben.submit("/board", "#edit", {{"title", "Thé"}, {"poster", runabout::upload("a.txt", "12345")}});
    ctx.expect_equal(ctx.query_value("SELECT poster_size FROM clubs"), 5);
    ctx.expect_equal(ben.get("/board").expect_contains("Thé").select("h1"), "Thé");
    ben.submit("/board", "#edit", {{"title", ""}}).expect_status(400);

    auto bare = runabout::post(token.empty() ? "/board?/edit" : "/board")
                    .form({{"title", "Tea"}, {"poster", runabout::upload("b.txt", "1")}});
    ben.send(bare);
    ctx.expect_equal(ctx.query_value("SELECT title FROM clubs"), "Tea");
    if (param("checks_origin") == "True")
      ben.send(bare.header("Origin", "null").header("Referer", "")).expect_status(403);
  });
  journey.invariant(runabout::cached_column_matches("clubs", "taken", "SELECT count(*) FROM seats"));
}

// `--param moves=` is a JSON list, such as [["get", "/a"], ["link", "a.next"]].
RUNABOUT_JOURNEY("moves", journey) {
  journey.form_guard("web", param("login", "/login"), "user", "word");
  journey.actor("ana").login("web", "ana", "sésame ouvre-toi");
  journey.actor("robot").bearer("robot-token");
  journey.actor("tenant").header("Host", "shop.test").header("Accept", "text/csv");
  journey.step("move").act([](Context& ctx) {
    const auto client = ctx.as(param("actor", ""));
    for (const Value& move : runabout::parse_json(param("moves"))) {
      make_move(ctx, client, move);
    }
  });
}
