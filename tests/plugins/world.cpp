// Journeys for the tests of resets, built-in invariants, races, the clock and faults.
#include <unistd.h>

#include <cstdlib>
#include <runabout/runabout.hpp>

namespace {

using namespace std::chrono_literals;
using runabout::Context;
using runabout::param;
using runabout::Request;
using runabout::Value;

/// Has the puppet app do what it was told to under that name.
runabout::Action tell(const std::string& step) {
  return [step](Context& ctx) { ctx.guest().post("/step", {{"step", step}}); };
}

runabout::Action execute(const std::string& sql) {
  return [sql](Context& ctx) { ctx.execute(sql); };
}

void expect_time(Context& ctx, std::chrono::sys_seconds expected) {
  const std::int64_t told = ctx.guest().get("/").integer("/now");
  ctx.expect(std::abs(told - expected.time_since_epoch().count()) < 600, "the app tells another time");
}

std::chrono::sys_seconds real_time() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

void declare_travels(runabout::Journey& journey) {
  journey.actor("ana");
  journey.step("start today").act([](Context& ctx) { expect_time(ctx, real_time()); });
  journey.step("travel").after("start today").act([](Context& ctx) {
    ctx.as("ana").get("/visit");
    ctx.travel(30min);
    ctx.as("ana").get("/").expect_json("/remembered", true);
    ctx.travel(48h);
    expect_time(ctx, real_time() + 48h + 30min);
    ctx.as("ana").get("/").expect_json("/remembered", false);
    ctx.travel_back();
    expect_time(ctx, real_time());
    ctx.travel_to("2001-09-09T01:46:40Z");
    expect_time(ctx, std::chrono::sys_seconds(1'000'000'000s));
  });
  if (!param("crash", "").empty()) journey.step("crash").after("travel").act([](Context&) { std::abort(); });
}

}  // namespace

RUNABOUT_JOURNEY("set up", journey) {
  journey.set_up(execute(param("sql", "")));
  journey.step("write").act(tell("write"));
}

RUNABOUT_JOURNEY("hooks", journey) {
  journey.set_up(tell("set up"));
  journey.around_trail([](Context& ctx, runabout::Next next) {
    tell("enter")(ctx);
    next();
    tell("leave")(ctx);
  });
  journey.after_reset(tell("first hook"));
  journey.after_reset(tell("second hook"));
  journey.step("write").act(tell("write")).teardown(tell("tear down"));
}

RUNABOUT_JOURNEY("three databases", journey) {
  journey.step("write").act([](Context& ctx) {
    for (const char* name : {"sqlite", "postgres", "mysql"}) {
      ctx.db(name).execute("INSERT INTO notes (body) VALUES ('written')");
      ctx.expect_equal(ctx.db(name).query_value("SELECT max(id) FROM notes"), 2);
    }
  });
  journey.invariant(runabout::unique_by("notes", {"body"}).on("mysql"));
}

RUNABOUT_JOURNEY("commit in teardown", journey) {
  journey.invariant("starts clean", "SELECT id FROM notes WHERE id > 2");
  journey.step("write").act(execute("INSERT INTO notes (body) VALUES ('x')")).teardown(execute("COMMIT"));
}

RUNABOUT_JOURNEY("exact values", journey) {
  journey.step("store and read").act([marks = param("marks", "")](Context& ctx) {
    const Value bytes = Value::blob(std::string("\0\xff'\\:a", 6));
    const char* decimal = "12345678901234567890.0123456789";
    ctx.execute("INSERT INTO exact VALUES (" + marks + ")", {INT64_MIN + 1, decimal, bytes});
    const Value row = ctx.query("SELECT big, price, bytes, '12:30 :name ?' /* it's a:b */ FROM exact")[0];
    ctx.expect_equal(row[0], INT64_MIN + 1);
    ctx.expect_equal(row[1], decimal);
    ctx.expect_equal(row[2], bytes);
    ctx.expect_equal(row[3], "12:30 :name ?");
  });
}

RUNABOUT_JOURNEY("built-ins", journey) {
  using namespace runabout;
  journey.invariant(
      cached_column_matches("order", "total", "SELECT sum(price) FROM items WHERE owner = order_id"));
  journey.invariant(quota_balances("order", "left", 5, "SELECT count(*) FROM items WHERE owner = order_id"));
  journey.invariant(legal_transitions("order", "state", {{"new", "paid"}}, {"new"}).from_start());
  journey.invariant(legal_transitions("order", "sent", {{false, true}}).from_start());
  journey.invariant(deleted_parent_has_no_live_children("order", "items", "owner"));
  journey.invariant(unique_by("items", {"owner", "name"}).live_only());
  journey.invariant(no_orphans("items", "owner", "order"));
  journey.step("write").act(execute(param("sql", "")));
}

RUNABOUT_JOURNEY("race", journey) {
  const runabout::RaceOptions options{std::stoi(param("writes", "1")),
                                      std::chrono::milliseconds(std::stoi(param("patience", "10000")))};
  journey.step("idle").act([](Context&) {});
  journey.step("race").act([options, table = param("table", ""), path = param("path", "")](Context& ctx) {
    ctx.racing(table, Request("POST", path), Request("POST", path), options);
  });
  journey.invariant("nothing is sold twice or lost",
                    "SELECT 1 FROM shows WHERE visitors <> (SELECT count(*) FROM visits) "
                    "OR (SELECT sum(seat) FROM bookings) > 1 OR (SELECT count(*) FROM tickets) > 1");
}

RUNABOUT_JOURNEY("together", journey) {
  journey.step("meet").act([](Context& ctx) {
    std::int64_t arrivals = 0;
    for (const runabout::Response& response : ctx.simultaneously({3, Request("POST", "/meet")}))
      arrivals += response.integer("/arrival");
    ctx.expect_equal(arrivals, 0 + 1 + 2);
  });
}

RUNABOUT_JOURNEY("travel", journey) { declare_travels(journey); }

RUNABOUT_JOURNEY("travel by hook", journey) {
  declare_travels(journey);
  journey.clock(
      [](Context& ctx, std::chrono::seconds by) { ctx.guest().post("/", {{"offset", by.count()}}); });
}

RUNABOUT_JOURNEY("travel and ask once", journey) {
  journey.step("travel").act([](Context& ctx) {
    ctx.travel(48h);
    expect_time(ctx, real_time() + 48h);
  });
}

// Each request has a ticket of its own, so the app can tell if one comes twice.
RUNABOUT_JOURNEY("keep busy", journey) {
  journey.step("store").repeatable(4, 4).act([](Context& ctx) {
    static int sent = 0;
    const std::string ticket = std::to_string(::getpid()) + "-" + std::to_string(++sent);
    const std::int64_t stored = ctx.times_ran("store") + 1;
    const auto response =
        ctx.guest().send(Request("POST", "/").json({{"ticket", ticket}}).follow_redirects());
    ctx.expect(response.integer("/rows") == stored && response.integer("/files") == stored,
               "the reset leaks");
  });
  journey.step("edit").act(execute("UPDATE notes SET body = 'found' WHERE id = 1; DELETE FROM padding"));
  journey.invariant(runabout::unique_by("notes", {"body"}));
}
