// Times each SDK call on a small and a large input, and writes a table row for each to the file `--param
// out=FILE`.
#include <fstream>
#include <runabout/runabout.hpp>

namespace {

using runabout::Context;
using runabout::Value;
using Clock = std::chrono::steady_clock;

/// Calls it for a fifth of a second.
void time(const std::string& what, const std::function<void()>& call) {
  const Clock::time_point start = Clock::now();
  int calls = 0;
  for (; calls < 20'000 && Clock::now() - start < std::chrono::milliseconds(200); ++calls) call();
  const std::chrono::duration<double, std::micro> each = (Clock::now() - start) / static_cast<double>(calls);
  std::ofstream(runabout::param("out"), std::ios::app) << what << '\t' << each.count() << '\n';
}

void time_at_size(Context& ctx, int size) {
  const std::string of = "\t" + std::to_string(size);
  const runabout::Client guest = ctx.guest();
  Value items = Value::list();
  for (int id = 0; id < size; ++id) items.push({{"id", id}, {"title", "a title"}});

  time("remember and read a list" + of, [&] {
    ctx.remember("items", items);
    ctx.list("items");
  });
  time("POST a JSON list" + of, [&] { guest.post("/sink", items); });
  time("GET a JSON list" + of, [&] { guest.get({"/json/{}", size}); });
  const runabout::Response json = guest.get({"/json/{}", size});
  time("read one value of it" + of, [&] { json.integer("/0/id"); });
  time("check its status" + of, [&] { json.expect_status(200); });
  time("GET a page of inputs, and select" + of, [&] { guest.get({"/page/{}", size}).select("h1"); });
  const runabout::Response page = guest.get({"/page/{}", size});
  time("submit its form" + of, [&] { guest.submit(page, "form", {{"f0", "new"}}); });
  time("query rows" + of, [&] { ctx.query("SELECT * FROM items LIMIT ?", {size}); });
  time("pick a row" + of, [&] { ctx.pick_row("SELECT * FROM items LIMIT ?", {size}); });
}

}  // namespace

RUNABOUT_JOURNEY("calls", journey) {
  journey.step("draws").act([](Context& ctx) {
    time("draw an integer\t1", [&] { ctx.random_int(0, 99); });
    time("check a value\t1", [&] { ctx.expect_equal(1, 1); });
  });
  journey.step("small").act([](Context& ctx) { time_at_size(ctx, 3); });
  journey.step("large").act([](Context& ctx) { time_at_size(ctx, 10'000); });
}
