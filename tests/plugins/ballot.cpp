// Journeys for tests/cli/apps/ballot.py.
#include <runabout/runabout.hpp>

using runabout::Context;
using runabout::param;

namespace {

void declare_tally(runabout::Journey& journey) {
  journey.invariant("the tally is right",
                    "SELECT id, score FROM tally WHERE score <> (SELECT count(*) FROM votes)");
}

void make_polls(Context& ctx) {
  for (int count = 0; count < 3; ++count) ctx.guest().post("/polls");
}

}  // namespace

RUNABOUT_JOURNEY("vote", journey) {
  journey.step("vote").repeatable(2).act([](Context& ctx) {
    const auto response = ctx.guest().post(param("path", "/vote"));
    if (!param("insist", "").empty()) response.expect_status(201);
  });
  if (!param("other", "").empty()) {
    journey.step("other").after("vote").act([](Context& ctx) { ctx.guest().post(param("other")); });
  }
  declare_tally(journey);
}

RUNABOUT_JOURNEY("mails", journey) {
  journey.step("wait").act([](Context& ctx) { ctx.guest().get("/sleep/900"); });
  journey.step("vote").after("wait").act([](Context& ctx) { ctx.guest().post("/mail/500"); });
  journey.invariant("no mail without a vote", "SELECT 1 FROM mails WHERE NOT EXISTS (SELECT 1 FROM votes)");
}

RUNABOUT_JOURNEY("endpoints", journey) {
  journey.step("any").act([](Context& ctx) {
    const std::string noun = ctx.pick({"polls", "votes"});
    ctx.guest().post({"/status/500/{}/{}", noun, ctx.random_int(1, 1000)});
  });
  journey.step("look").act([](Context& ctx) { ctx.guest().get("/status/200"); });
}

RUNABOUT_JOURNEY("form", journey) {
  journey.step("submit").act(
      [](Context& ctx) { ctx.guest().submit("/form/" + param("outcome"), "form", {{"choice", "yes"}}); });
}

RUNABOUT_JOURNEY("race", journey) {
  journey.step("both").act([](Context& ctx) {
    ctx.simultaneously({runabout::post("/crash").as("ana"), runabout::post("/vote").as("ben")});
  });
}

RUNABOUT_JOURNEY("sessions", journey) {
  journey.form_guard("web", "/login", "name", "password");
  journey.actor("ana").login("web", "ana", "right");
  journey.step("come back").act([](Context& ctx) {
    for (const char* path : {"/private/redirect", "/private/401"}) {
      ctx.as("ana").post(path).expect_status(201);
      ctx.guest().post("/expire");
    }
  });
  journey.step("leave").act([](Context& ctx) {
    ctx.as("ana").log_out();
    ctx.as("ana").post("/private/401").expect_status(401);
    ctx.as("ana").log_in();
    ctx.guest().post("/expire");
    ctx.as("ana").log_in();
    ctx.as("ana").post("/private/401").expect_status(201);
  });
  journey.step("lock").act([](Context& ctx) {
    ctx.as("ana").post("/lock").expect_status(302);
    ctx.as("ana").post("/private/401").expect_status(401);
    ctx.expect_equal(ctx.query("SELECT * FROM mails").size(), 1);
  });
}

RUNABOUT_JOURNEY("polls", journey) {
  const bool in_set_up = param("made", "") == "set-up";
  if (in_set_up) journey.set_up(make_polls);
  journey.step("make").act([in_set_up](Context& ctx) {
    if (!in_set_up) make_polls(ctx);
  });
  journey.step("open").after("make").act(
      [](Context& ctx) { ctx.guest().get({"/polls/{}", ctx.pick_row(param("query"))["id"]}); });
}
