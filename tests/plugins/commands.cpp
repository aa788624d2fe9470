// Journeys that run the command of --param line. Some are for apps/catalogue.py.
#include <runabout/runabout.hpp>

using runabout::Command;
using runabout::Context;
using runabout::param;

namespace {

/// Its values are the parameters "1", "2" and so on.
Command given() {
  std::vector<runabout::Value> values;
  while (param(std::to_string(values.size() + 1), "none") != "none")
    values.emplace_back(param(std::to_string(values.size() + 1)));
  return Command::with_values(param("line"), values);
}

}  // namespace

RUNABOUT_JOURNEY("queue", journey) {
  const auto work = [](Context& ctx) { ctx.run(given()); };
  journey.step("add").act([](Context& ctx) { ctx.guest().post("/index/2"); });
  journey.step("work").repeatable().act(work);
  journey.step("remove").after("add").act([](Context& ctx) { ctx.guest().post("/remove/2"); });
  journey.invariant("only products are found",
                    "SELECT product FROM entries WHERE product NOT IN (SELECT id FROM products) "
                    "AND NOT EXISTS (SELECT 1 FROM jobs)");
}

RUNABOUT_JOURNEY("once", journey) {
  journey.step("run").act([](Context& ctx) {
    Command command = given();
    if (param("preparatory", "") == "yes") command.preparatory();
    const std::string output = ctx.run(command);
    ctx.expect_equal(output, param("output", output));
  });
  if (!param("never", "").empty()) journey.invariant("never", param("never"));
}

RUNABOUT_JOURNEY("hand on", journey) {
  journey.set_up([](Context& ctx) { ctx.run("true"); });
  journey.step("make").act([](Context& ctx) { ctx.remember("made", ctx.run("echo item-$$-4f7a")); });
  journey.step("use").after("make").act(
      [](Context& ctx) { ctx.run({"echo used {}; false", ctx.get("made")}); });
}

RUNABOUT_JOURNEY("travel", journey) {
  journey.step("tell the year").act([](Context& ctx) {
    ctx.expect(!ctx.run(given()).starts_with("2091"), "the clock has not come back");
    ctx.travel_to("2091-06-01");
    ctx.expect_equal(ctx.run(given()).substr(0, 4), "2091");
  });
}

RUNABOUT_JOURNEY("race", journey) {
  journey.step("sell twice").act([](Context& ctx) {
    const auto [held, output] =
        ctx.racing("products", runabout::post("/sell/1"), given(), {.patience = std::chrono::seconds(20)});
    held.expect_status(200);
    ctx.expect_equal(output, "sold");
  });
  journey.invariant("both sales count", "SELECT id FROM products WHERE sold = 1");
}
