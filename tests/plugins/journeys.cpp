// Journeys that need no app. Many print what they do, and the tests read that from stderr.
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <runabout/runabout.hpp>

using runabout::Context;

namespace {

void say(const std::string& line) { std::printf("> %s\n", line.c_str()); }

runabout::Action saying(const char* line) {
  return [line](Context&) { say(line); };
}

void nothing(Context&) {}

/// Counts up across processes, which no reset undoes.
std::int64_t tick(const std::string& file) {
  std::int64_t count = 0;
  std::ifstream(file) >> count;
  std::ofstream(file) << count + 1;
  return count;
}

}  // namespace

RUNABOUT_JOURNEY("checks", journey) {
  const auto is_on = [](Context& ctx) { return ctx.boolean("on"); };
  journey.step("first").check(saying("check")).act([](Context& ctx) {
    say("act");
    ctx.remember("on", true);
  });
  journey.step("second").after("first").check_if(is_on, saying("then"), saying("otherwise"));
  journey.step("third")
      .act([](Context& ctx) { ctx.remember("on", false); })
      .check_if(is_on, saying("then"), saying("otherwise"))
      .check_if(is_on, saying("then"));
  journey.step("never")
      .optional()
      .when([](Context&) { return true; })
      .when([](Context&) { return false; })
      .act(saying("never"));
  journey.step("compare").check(
      [](Context& ctx) { ctx.expect_equal(runabout::param("total", "4"), "4", "the total"); });
}

RUNABOUT_JOURNEY("memory", journey) {
  journey.step("fill").act([](Context& ctx) {
    ctx.expect(!ctx.has("number") && ctx.list("items").empty() && !ctx.ran_before("fill"));
    ctx.remember("number", INT64_MIN);
    ctx.remember("text", std::string("a\0b", 3));
    ctx.remember("real", 0.5);
    ctx.remember("object", {{"name", "ana"}, {"tags", {1, 2}}});
    ctx.remember("gone", 1);
    ctx.forget("gone");
  });
  journey.step("add").after("fill").repeatable(2, 4).act(
      [](Context& ctx) { ctx.push("items", ctx.times_ran("add")); });
  journey.step("read").after("add").act([](Context& ctx) {
    ctx.expect_equal(ctx.integer("number"), INT64_MIN);
    ctx.expect_equal(ctx.text("text").size(), 3);
    ctx.expect_equal(ctx.real("real"), 0.5);
    ctx.expect_equal(ctx.get("object"), {{"tags", {1, 2}}, {"name", "ana"}});
    ctx.expect(!ctx.has("gone"));
    ctx.expect_equal(ctx.list("items").size(), ctx.times_ran("add"));
    ctx.expect_equal(ctx.list("items")[0], 0);
  });
}

RUNABOUT_JOURNEY("teardowns", journey) {
  journey.step("open").teardown(saying("close")).act([](Context& ctx) {
    ctx.defer(saying("deferred by open"));
  });
  journey.step("work")
      .after("open")
      .teardown([](Context& ctx) {
        say("tidy");
        const std::string how = runabout::param("teardown", "");
        if (how == "crash") std::raise(SIGSEGV);
        ctx.expect(how != "fail", "the teardown failed");
      })
      .act([](Context& ctx) { ctx.expect(runabout::param("step", "") != "fail", "the step failed"); });
}

RUNABOUT_JOURNEY("hooks", journey) {
  journey.step("step").act([](Context& ctx) {
    say("step " + ctx.label());
    ctx.random_int(5, 5);
    ctx.noop("idle");
  });
  journey.invariant("invariant", [](Context& ctx) { say("invariant " + ctx.label()); }).from_start();
  journey.around_step([](Context& ctx, runabout::Next next) {
    say("enter " + ctx.label());
    if (runabout::param("skip", "").empty()) next();
  });
  journey.on_trail([](const runabout::Trail& trail) {
    const runabout::Execution& first = trail.executions.front();
    say(trail.mode + " " + first.step + " " + std::to_string(first.draws.front()) +
        (first.effect ? "" : " " + first.reason));
  });
}

RUNABOUT_JOURNEY("invariant state", journey) {
  journey.step("step").repeatable(3, 3);
  journey.invariant("counts from one", [seen = 0](Context& ctx) mutable { ctx.expect(++seen <= 6); });
}

RUNABOUT_JOURNEY("writer", journey) {
  journey.step("write").act(
      [](Context& ctx) { ctx.execute("INSERT INTO notes (owner) VALUES (?)", {ctx.label()}); });
}

RUNABOUT_JOURNEY("reader", journey) {
  journey.step("read");
  journey.invariant("sees no notes", "SELECT id, owner FROM notes");
}

RUNABOUT_JOURNEY("threshold", journey) {
  journey.step("noise").repeatable().act([](Context& ctx) { ctx.random_int(0, 9); });
  journey.step("draw").repeatable(3).act([](Context& ctx) {
    const auto number = [](const char* name) { return std::stoll(runabout::param(name)); };
    ctx.expect(ctx.random_int(number("low"), number("high")) < number("limit"));
  });
}

RUNABOUT_JOURNEY("two checks", journey) {
  journey.step("arm").act([](Context& ctx) { ctx.remember("armed", true); });
  journey.step("fire").act([](Context& ctx) {
    ctx.expect(ctx.has("armed"), "unarmed");
    ctx.fail("fired");
  });
}

RUNABOUT_JOURNEY("two exceptions", journey) {
  journey.step("arm");
  journey.step("fire").act([](Context& ctx) {
    if (ctx.ran_before("arm")) throw std::logic_error("fired");
    throw std::runtime_error("unarmed");
  });
}

RUNABOUT_JOURNEY("leaking static", journey) {
  journey.step("count").act([](Context& ctx) {
    static int calls = 0;
    ctx.expect(++calls < 3);
  });
}

RUNABOUT_JOURNEY("data", journey) {
  journey.step("fill in").repeatable(4).act([](Context& ctx) {
    const std::string who = ctx.pick({"ana", "ben", "cleo"});
    const bool flag = ctx.random_bool();
    const std::string text = ctx.random_text(0, 12, "aé!");
    const auto list = ctx.random_list(0, 8, [&] { return ctx.random_int(1, 50); });
    const bool has_large = std::ranges::any_of(list, [](std::int64_t item) { return item >= 30; });
    if (who != "ana" && flag && text.find('!') != std::string::npos && has_large)
      ctx.fail("all four at once");
  });
}

RUNABOUT_JOURNEY("engine", journey) {
  journey.step("noise").repeatable();
  journey.step("roll").repeatable(8).act([](Context& ctx) {
    const std::int64_t plain = ctx.random_int(0, 1000);
    ctx.expect(ctx.random_engine()() % 3 != 0, std::to_string(plain));
  });
}

RUNABOUT_JOURNEY("rows", journey) {
  journey.step("add").repeatable().act([](Context& ctx) {
    ctx.expect_equal(ctx.execute("INSERT INTO notes (owner) VALUES (?)", {"o'brien"}), 1);
  });
  journey.step("open").repeatable().act([](Context& ctx) {
    const runabout::Value note = ctx.pick_row("SELECT id, owner FROM notes ORDER BY id");
    ctx.expect_equal(note["owner"], "o'brien");
    ctx.expect(note["id"].integer() != std::stoll(runabout::param("bad", "0")));
  });
}

RUNABOUT_JOURNEY("effects", journey) {
  journey.step("works");
  journey.step("idles").act([](Context& ctx) { ctx.skip("nothing to do"); }).check([](Context& ctx) {
    ctx.fail("skipped");
  });
  auto& rare = journey.step("rare").repeatable(4, 4).act([](Context& ctx) {
    if (ctx.ran_before("rare")) ctx.noop("done already");
  });
  if (const std::string share = runabout::param("share", ""); !share.empty())
    rare.require_effect(std::stod(share));
  journey.step("unreached").optional().when([](Context&) { return false; });
}

RUNABOUT_JOURNEY("bad condition", journey) {
  journey.step("noise").repeatable();
  journey.step("arm");
  journey.step("guarded").when(
      [](Context& ctx) { return ctx.ran_before("arm") ? throw std::runtime_error("asked too soon") : true; });
}

RUNABOUT_JOURNEY("crashing invariant", journey) {
  journey.step("noise").repeatable();
  journey.step("draw").repeatable(5).act([](Context& ctx) { ctx.remember("drawn", ctx.pick({10, 20, 30})); });
  journey.invariant("survives", [](Context& ctx) {
    if (ctx.has("drawn") && ctx.integer("drawn") > 10) std::raise(SIGABRT);
  });
}

RUNABOUT_JOURNEY("flaky", journey) {
  journey.step("noise").repeatable(3).act(nothing);
  journey.step("toss").act(
      [](Context& ctx) { ctx.expect(tick("tosses") % std::stoll(runabout::param("every")) != 0); });
}

RUNABOUT_JOURNEY("mistakes", journey) {
  journey.step("step").act([](Context& ctx) {
    const std::string mistake = runabout::param("mistake");
    ctx.remember("post", "seven");
    if (mistake == "wrong type") ctx.integer("post");
    if (mistake == "unknown key") ctx.integer("psot");
    if (mistake == "unknown step") ctx.times_ran("stpe");
    if (mistake == "no response") ctx.last_response();
    if (mistake == "request") ctx.guest().get("/");
    if (mistake == "sql") ctx.query("SELECT 1");
    if (mistake == "empty pick") ctx.pick(ctx.list("none"));
    if (mistake == "backward range") ctx.random_int(2, 1);
    if (mistake == "close descriptors") ::close_range(3, 1000, 0);
    for (int i = 0; mistake == "endless draws" && i < 200'000; ++i) ctx.random_int(0, 1);
  });
}

RUNABOUT_JOURNEY("odd byt\xe9s", journey) {
  journey.step("caf\xe9 \x1b[31m").act([](Context& ctx) { ctx.fail("\xff\x1b[2J"); });
}
