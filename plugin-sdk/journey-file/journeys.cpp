#include "journeys.hpp"

#include <algorithm>
#include <memory>

#include "grammar.hpp"
#include "requests.hpp"
#include "support/text.hpp"

namespace runabout::journey_file {
namespace {

Action in_new_scope(Act act) {
  return [act = std::move(act)](Context&) {
    Scope scope;
    act(scope);
  };
}

// Steps

void read_repeat(const Node& node, Step& step) {
  if (node.kind == boolean) {
    if (node.scalar().boolean()) step.repeatable();
    return;
  }
  const auto [low, high] = ends_of_range(node.text);
  const std::optional<std::int64_t> least = low.empty() ? 1 : parse_integer(low);
  const std::optional<std::int64_t> most = high.empty() ? unlimited : parse_integer(high);
  if (!least || !most || node.text.empty())
    refuse(node.place, R"("{}" is no number of times; write one such as 3, 1..3 or 1..)", node.text);
  step.repeatable(*least, *most);
}

void read_step(const Node::Entry& entry, const Surroundings& outer, Journey& journey) {
  const Node& node = entry.value;
  Step& step = journey.step(entry.key.text, entry.key.place);
  for (const Node* earlier : node.items_at("after")) step.after(earlier->text);
  if (const Node* repeat = node.find("repeat")) read_repeat(*repeat, step);
  if (node.is_on("optional")) step.optional();
  if (const Node* weight = node.find("weight")) step.weight(weight->scalar().integer());
  if (node.is_on("require_effect")) step.require_effect();
  if (const Node* share = node.find("require_effect"); share && share->kind != boolean)
    step.require_effect(share->scalar().real());

  outer.names.enter(entry.key.text);
  if (node.find("when")) {
    step.when(
        [holds = read_conditions(node.items_at("when"), outer.inside(node))](Context&) { return holds({}); });
  }
  Act act = read_step_action(node, outer);
  if (!node.find("teardown")) {
    step.act(in_new_scope(std::move(act)), entry.key.place);
    return;
  }
  // A teardown sees what its own execution drew and remembered.
  step.act(
      [act = std::move(act), teardown = read_actions(node.items_at("teardown"), outer.inside(node)),
       place = entry.key.place](Context& ctx) {
        const auto scope = std::make_shared<Scope>();
        ctx.defer(
            [scope, &teardown](Context&) {
              scope->is_teardown = true;
              teardown(*scope);
            },
            place);
        act(*scope);
      },
      entry.key.place);
}

// Invariants

Value table_and_column(const Node& node, std::string_view column_key = "column") {
  const auto dot = node.text.rfind('.');
  if (dot == std::string::npos || dot == 0 || dot + 1 == node.text.size())
    refuse(node.place, R"("{}" must name a table and its column, as in posts.score)", node.text);
  return Value::object().add("table", node.text.substr(0, dot)).add(column_key, node.text.substr(dot + 1));
}

Value scalars_at(const Node& node, std::string_view key) {
  Value scalars = Value::list();
  for (const Node* item : node.items_at(key)) scalars.push(item->scalar());
  return scalars;
}

Value transitions_spec(const Node& node) {
  Value spec =
      node.find("state")
          ? Value::object().add("table", node.text_at("transitions")).add("state", node.text_at("state"))
          : table_and_column(*node.find("transitions"), "state");
  Value edges = Value::list();
  for (const Node::Entry& from : node.entries_at("allowed")) {
    for (const Value& to : scalars_at(*node.find("allowed"), from.key.text))
      edges.push(Value::list({from.key.scalar(), to}));
  }
  return spec.add("edges", edges).add("first", scalars_at(node, "first"));
}

Invariant built_in(const Node& node) {
  const auto with = [&](std::int32_t kind, const Value& spec) { return Invariant(kind, spec, node.place); };
  if (const Node* column = node.find("cached"))
    return with(RUNABOUT_CACHED_COLUMN, table_and_column(*column).add("source", node.text_at("equals")));
  if (const Node* column = node.find("quota")) {
    return with(RUNABOUT_QUOTA, table_and_column(*column)
                                    .add("allowance", node.text_at("allowance"))
                                    .add("spent", node.text_at("spent")));
  }
  if (node.find("transitions")) return with(RUNABOUT_TRANSITIONS, transitions_spec(node));
  if (const Node* table = node.find("unique"))
    return with(RUNABOUT_UNIQUE,
                Value::object().add("table", table->text).add("columns", scalars_at(node, "by")));
  if (const Node* column = node.find("no_orphans"))
    return with(RUNABOUT_NO_ORPHANS, table_and_column(*column).add("parent", node.text_at("parent")));
  const Deleted usual;
  return with(RUNABOUT_SOFT_DELETE, table_and_column(*node.find("no_live_children"))
                                        .add("parent", node.text_at("parent"))
                                        .add("deleted", node.text_at("deleted", usual.child))
                                        .add("parent_deleted", node.text_at("parent_deleted", usual.parent)));
}

Invariant invariant_of(const Node& node, const Surroundings& outer) {
  const Surroundings around = outer.inside(node);
  const std::string name = node.text_at("name");
  if (node.find("do")) return {name, in_new_scope(read_actions(node.items_at("do"), around)), node.place};
  if (const Node* query = node.find("sql")) {
    const Sql sql(*query, around.database, around.names);
    if (!sql.has_names()) return {name, query->text, node.place};
    const auto check = [sql, place = query->place](Context& ctx) {
      ctx.expect_equal(sql.rows({}), Value::list(), "the query found rows", place);
    };
    return {name, check, node.place};
  }
  for (const auto& [key, value] : node.entries) {
    if (key.text == "name" || !Template(value, around.names, Template::Syntax::sql).has_names()) continue;
    refuse(value.place, R"(a built-in invariant cannot use a $name; write it with "name" and "sql")");
  }
  return built_in(node).named(name);
}

void read_invariant(const Node& node, const Surroundings& around, Journey& journey) {
  around.names.enter("");
  Invariant& invariant = journey.invariant(invariant_of(node, around)).on(node.text_at("db"));
  if (node.is_on("from_start")) invariant.from_start();
  for (const auto& [key, value] : node.entries) {
    if (value.kind == boolean && !value.scalar().boolean() && key.text != "where") continue;
    if (key.text == "where") invariant.where(value.text);
    if (key.text == "key") invariant.key(value.text);
    if (key.text == "parent_key") invariant.parent_key(value.text);
    if (key.text == "live_only")
      value.kind == boolean ? invariant.live_only() : invariant.live_only(value.text);
    if (key.text != "eventually") continue;
    value.kind == boolean ? invariant.eventually()
                          : invariant.eventually(read_duration(value.text, value.place));
  }
}

// Logins and judges

void read_guard(const Node::Entry& entry, Journey& journey) {
  const auto& [name, node] = entry;
  if (node.find("scheme")) return journey.bearer_guard(name.text, node.text_at("scheme"));
  journey.form_guard(name.text, node.text_at("form"), node.text_at("user_field"),
                     node.text_at("password_field"));
}

Csrf csrf_of(const Node& node) {
  Csrf csrf = Csrf::input(node.text_at("input"));
  if (node.find("cookie")) csrf = Csrf::cookie(node.text_at("cookie"));
  if (node.find("meta")) csrf = Csrf::meta(node.text_at("meta"));
  if (node.find("field")) csrf.field(node.text_at("field"));
  return csrf.header(node.text_at("header")).page(node.text_at("page"));
}

void read_judge(const Node& node, Journey& journey) {
  if (!node.find("status") && !node.find("select") && !node.find("redirect") && !node.find("contains"))
    refuse(node.place, "this judge would match every response; add status, select, redirect or contains");
  const auto judge = [&node, statuses = scalars_at(node, "status")](const Response& response) -> Verdict {
    const auto is_its = [&](const Value& status) { return status == response.status(); };
    const Node* selector = node.find("select");
    if ((!statuses.empty() && std::ranges::none_of(statuses, is_its)) ||
        (node.find("redirect") && !redirects_to(response, node.text_at("redirect"))) ||
        response.body().find(node.text_at("contains")) == std::string::npos ||
        (selector && !response.shows(selector->text)))
      return {};
    if (node.is_on("accepted")) return accepted();
    if (node.find("reason")) return rejected(node.text_at("reason"));
    if (selector) return rejected(response.select(selector->text));
    if (node.find("redirect")) return rejected("redirected to " + node.text_at("redirect"));
    return rejected(node.text_at("contains", fmt::format("rejected with {}", response.status())));
  };
  journey.judge(judge, node.place);
}

// Journeys

void read_hooks(const Node& node, Surroundings around, Journey& journey) {
  around.is_in_trail = false;
  for (const auto& [key, value] : node.entries) {
    if (!is_among({"set_up", "after_reset", "settle", "clock"}, key.text)) continue;
    around.names.enter("");
    if (key.text == "clock") around.names.add_draw({text, key.place, "offset"}, false);
    const Act act = read_actions(node.items_at(key.text), around);
    if (key.text == "set_up") journey.set_up(in_new_scope(act), key.place);
    if (key.text == "after_reset") journey.after_reset(in_new_scope(act), key.place);
    if (key.text == "settle") journey.settle(in_new_scope(act), key.place);
    if (key.text != "clock") continue;
    const auto move = [act](Context&, std::chrono::seconds offset) {
      Scope scope{{{"offset", offset.count()}}};
      act(scope);
    };
    journey.clock(move, key.place);
  }
}

/// What the file shares, then what is the journey's own.
using Layers = std::vector<const Node*>;

/// A journey's own entry replaces the file's of that name.
std::vector<Node::Entry> entries_in(const Layers& layers, std::string_view key) {
  std::vector<Node::Entry> entries;
  const Node* own = layers.back()->find(key);
  for (const Node* layer : layers) {
    for (const Node::Entry& entry : layer->entries_at(key)) {
      if (layer == layers.back() || !own || !own->find(entry.key.text)) entries.push_back(entry);
    }
  }
  return entries;
}

void read_actors(const Layers& layers, const Parameters& parameters, const Surroundings& around,
                 Journey& journey) {
  for (const Node::Entry& entry : entries_in(layers, "actors")) {
    // Nothing has been remembered when these are declared.
    Names none(parameters);
    none.forbid_all(R"(these actors can only use $param; put "actors" in "set_up", after what remembers it)");
    read_actor(entry, {none, around.guards})(journey.actor(entry.key.text), {});
    around.names.add_actor(entry.key.text);
  }
}

void read_journey(const Layers& layers, const Parameters& parameters, Journey& journey) {
  Names names(parameters);
  std::vector<std::string> guards;
  const Surroundings around{names, guards};
  for (const Node::Entry& entry : entries_in(layers, "guards")) {
    guards.push_back(entry.key.text);
    read_guard(entry, journey);
  }
  read_actors(layers, parameters, around, journey);
  for (const Node* layer : layers) read_hooks(*layer, around, journey);
  for (const Node::Entry& entry : entries_in(layers, "steps")) read_step(entry, around, journey);
  for (const Node* layer : layers) {
    if (layer->is_on("require_effect")) journey.require_effect();
    if (const Node* csrf = layer->find("csrf")) journey.csrf(csrf_of(*csrf));
    for (const Node* judge : layer->items_at("judges")) read_judge(*judge, journey);
    for (const Node* invariant : layer->items_at("invariants")) read_invariant(*invariant, around, journey);
    for (const Node* known : layer->items_at("known_failures"))
      journey.known_failure(known->text_at("name", known->text), known->text_at("step"));
  }
  names.check();
}

/// A parameter is text, unless its default is a number or a boolean.
Value parameter(const Node& file, const Parameters& given, const std::string& name) {
  const Node* fallback = file.find("params") ? file.find("params")->find(name) : nullptr;
  Value value = given(name);
  if (!fallback) return value;
  if (value.is_null()) return fallback->scalar();
  if (fallback->kind == text) return value;
  return Node{kind_of_plain(value.text()), fallback->place, value.text()}.scalar();
}

}  // namespace

void read_journeys(const Document& document, const Parameters& given, const AddJourney& add_journey) {
  const Node& file = document.root();
  validate(file, "file", "the file");
  const Parameters parameters = [&](const std::string& name) { return parameter(file, given, name); };
  if (const Node* name = file.find("journey"))
    return read_journey({&file}, parameters, add_journey(name->text, name->place));
  const Node* several = file.find("journeys");
  if (!several || several->entries.empty()) {
    refuse(file.place,
           R"(the file names no journey; add "journey: NAME", or give it to --invariants if it holds )"
           "only those");
  }
  check_size((file.size - several->size) * several->entries.size() + several->size, several->place);
  for (const auto& [name, own] : several->entries)
    read_journey({&file, &own}, parameters, add_journey(name.text, name.place));
}

void read_invariants(const Document& document, const Parameters& given, Journey& journey) {
  validate(document.root(), "invariants file", "a file for --invariants");
  read_journey({&document.root()}, given, journey);
}

}  // namespace runabout::journey_file
