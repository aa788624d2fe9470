// The journey that test_journey_files.py also writes in YAML.
#include <runabout/runabout.hpp>

using runabout::Context;

RUNABOUT_JOURNEY("twin", journey) {
  journey.step("add").repeatable(1, 4).weight(2).act([](Context& ctx) {
    const std::string owner = ctx.pick({"ana", "ben"});
    ctx.push("numbers", ctx.random_int(-5, 5));
    ctx.execute("INSERT INTO notes (owner) VALUES (?)", {owner});
  });
  journey.step("tag").after("add").repeatable().act([](Context& ctx) {
    ctx.random_list(0, 3, [&] { return ctx.random_text(1, 4, "xyé"); });
    ctx.pick(ctx.list("numbers"));
  });
  journey.step("drop").optional().at_most(2).act([](Context& ctx) {
    ctx.execute("DELETE FROM notes WHERE id = ?", {ctx.pick_row("SELECT id FROM notes ORDER BY id")["id"]});
  });
  journey.step("crowded")
      .optional()
      .when([](Context& ctx) { return ctx.query_value("SELECT count(*) > 1 FROM notes").boolean(); })
      .act([](Context& ctx) { ctx.random_bool(); });
}
