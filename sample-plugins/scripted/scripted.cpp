// Builds one journey from the JSON file named by `--param script=FILE`. README.md gives the format.
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <runabout/runabout.hpp>
#include <sstream>
#include <stdexcept>

namespace {

using runabout::Context;
using runabout::Value;

Value read_script(const std::string& path) {
  const std::ifstream file(path);
  if (!file) runabout::abort("cannot read the script " + path);
  std::ostringstream text;
  text << file.rdbuf();
  Value script = runabout::parse_json(text.str());
  if (script.kind() != RUNABOUT_OBJECT) runabout::abort("the script " + path + " is not a JSON object");
  return script;
}

runabout::Condition condition_from(const Value& rule) {
  if (rule.name() == "ran") return [step = rule.text()](Context& ctx) { return ctx.ran_before(step); };
  if (rule.name() == "not_ran") return [step = rule.text()](Context& ctx) { return !ctx.ran_before(step); };
  if (rule.name() != "fewer")
    runabout::abort("a script's `when` takes ran, not_ran and fewer, not " + rule.name());
  return [step = rule[0].text(), other = rule[1].text()](Context& ctx) {
    return ctx.times_ran(step) < ctx.times_ran(other);
  };
}

runabout::Action fault_named(const std::string& name) {
  if (name == "fail") return [](Context& ctx) { ctx.fail("the script asks for a failure"); };
  if (name == "throw") return [](Context&) { throw std::runtime_error("the script asks for an exception"); };
  if (name == "crash") return [](Context&) { std::raise(SIGSEGV); };
  if (name == "exit") return [](Context&) { std::exit(0); };
  if (name != "hang") runabout::abort("a script's `fault` is fail, throw, crash, exit or hang, not " + name);
  return [](Context&) {
    while (true) ::pause();
  };
}

runabout::Action draw_and_post(const Value& script) {
  return [ranges = script["draws"], path = runabout::param("post", ""),
          name = script["name"].text()](Context& ctx) {
    Value draws = Value::list();
    for (const Value& range : ranges) draws.push(ctx.random_int(range[0].integer(), range[1].integer()));
    if (path.empty()) return;
    const std::string label = ctx.label();
    Value body;
    body.add("step", name).add("instance", label.empty() ? Value() : Value(label)).add("draws", draws);
    const int status = ctx.guest().post(path, body).status();
    if (status >= 400 && status != 409) ctx.fail("the app neither did nor refused the step");
  };
}

void declare_step(runabout::Step& step, const Value& script) {
  for (const Value& earlier : script["after"]) step.after(earlier.text());
  for (const Value& rule : script["when"]) step.when(condition_from(rule));
  if (script["optional"] == true) step.optional();
  if (const Value repeat = script["repeatable"]; !repeat.is_null()) {
    const std::int64_t max = repeat["max"].is_null() ? runabout::unlimited : repeat["max"].integer();
    repeat["min"].is_null() ? step.at_most(max) : step.repeatable(repeat["min"].integer(), max);
  }
  if (const Value weight = script["weight"]; !weight.is_null()) step.weight(weight.integer());

  step.act(draw_and_post(script));
  for (const Value& sql : script["sql"]) step.act([sql = sql.text()](Context& ctx) { ctx.execute(sql); });
  if (const Value fault = script["fault"]; !fault.is_null()) step.act(fault_named(fault.text()));
}

}  // namespace

RUNABOUT_PLUGIN(plugin) {
  const Value script = read_script(runabout::param("script"));
  runabout::Journey& journey = plugin.journey(script["name"].text());
  for (const Value& step : script["steps"]) declare_step(journey.step(step["name"].text()), step);
  for (const Value& each : script["invariants"]) {
    runabout::Invariant& invariant = journey.invariant(each["name"].text(), each["sql"].text());
    if (each["from_start"] == true) invariant.from_start();
  }
}
