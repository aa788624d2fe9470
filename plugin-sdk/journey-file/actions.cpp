#include "actions.hpp"

#include <algorithm>

#include "requests.hpp"
#include "support/text.hpp"
#include "support/time.hpp"

namespace runabout::journey_file {
namespace {

using Ends = std::pair<std::int64_t, std::int64_t>;

void require_trail(const Node& node, const Surroundings& around, std::string_view key) {
  if (!around.is_in_trail)
    refuse(node.place, R"("{}" cannot be used outside a trail; move it to a step)", key);
}

// Draws

std::function<Ends(Scope&)> read_range(const Node& node, Names& names, std::int64_t least = INT64_MIN) {
  const auto [low, high] = ends_of_range(node.text);
  const auto read_end = [&](std::string_view end) {
    if (!end.starts_with('$') && !parse_integer(end))
      refuse(node.place, R"("{}" is no range; write two whole numbers, as in 1..9)", node.text);
    if (parse_integer(end).value_or(least) < least)
      refuse(node.place, "a length cannot be {}; start at 0", end);
    return Template(end, node.place, names);
  };
  std::pair ends{read_end(low), read_end(high)};
  if (parse_integer(low).value_or(INT64_MIN) > parse_integer(high).value_or(INT64_MAX))
    refuse(node.place, "the range {} is empty; write {}..{}", node.text, high, low);
  return [ends = std::move(ends), place = node.place](Scope& scope) {
    const Ends drawn{Value(ends.first.text(scope)).integer(place),
                     Value(ends.second.text(scope)).integer(place)};
    if (drawn.first > drawn.second) Context::current().skip("the range is empty");
    return drawn;
  };
}

Act read_draws(const Node& node, const Surroundings& around);

Evaluate read_draw(const Node& node, const Surroundings& around) {
  Names& names = around.names;
  if (const Node* length = node.find("text")) {
    const std::string alphabet = node.text_at("alphabet", "abcdefghijklmnopqrstuvwxyz");
    if (alphabet.empty()) refuse(node.place, "the alphabet is empty; give its characters");
    return [alphabet, range = read_range(*length, names, 0)](Scope& scope) {
      const auto [low, high] = range(scope);
      return Context::current().random_text(low, high, alphabet);
    };
  }
  if (const Node* length = node.find("list")) {
    return [range = read_range(*length, names, 0), item = read_draw(*node.find("of"), around)](Scope& scope) {
      const auto [low, high] = range(scope);
      return Context::current().random_list(low, high, [&] { return item(scope); });
    };
  }
  if (const Node* value = node.find("value")) {
    Act draw = read_draws(node, around);
    return [draw = std::move(draw), build = read_value(*value, names)](Scope& scope) {
      draw(scope);
      return build(scope);
    };
  }
  if (node.kind == list) {
    if (node.items.empty()) refuse(node.place, "there is nothing to choose from; list at least one value");
    return
        [choices = read_value(node, names)](Scope& scope) { return Context::current().pick(choices(scope)); };
  }
  if (is_query(node.text)) {
    return [sql = Sql(node, around.database, names)](Scope& scope) { return sql.pick_row(scope); };
  }
  if (node.text.find("..") != std::string::npos) {
    return [range = read_range(node, names)](Scope& scope) {
      const auto [low, high] = range(scope);
      return Context::current().random_int(low, high);
    };
  }
  Template name(node, names);
  if (!name.only_name()) {
    refuse(node.place,
           R"(cannot draw from "{}"; write a range such as 1..9, choices such as [a, b], a SELECT, or )"
           "the $name of a list",
           abbreviate(node.text, 60));
  }
  return [name = *name.only_name()](Scope& scope) {
    const Value items = name.get(scope, true);
    if (!items.is_null() && items.kind() != RUNABOUT_LIST)
      give_up(name.place, fmt::format(R"(${} is no list; fill it with "push")", name.name));
    if (items.empty()) Context::current().skip("nothing to pick");
    return Context::current().pick(items);
  };
}

Act read_draws(const Node& node, const Surroundings& around) {
  std::vector<std::pair<std::string, Evaluate>> draws;
  for (const auto& [name, draw] : node.entries_at("draw")) {
    require_trail(name, around, "draw");
    draws.emplace_back(name.text, read_draw(draw, around));
    const bool is_range = !is_query(draw.text) && draw.text.find("..") != std::string::npos;
    around.names.add_draw(name, !is_range && !draw.find("text"));
  }
  return [draws = std::move(draws)](Scope& scope) {
    for (const auto& [name, draw] : draws) scope.values.insert_or_assign(name, draw(scope));
  };
}

// Checks

Sql read_question(const Node& node, const Surroundings& around) {
  if (!is_query(node.text) && (!node.text.starts_with('$') || node.text.find(' ') != std::string::npos))
    refuse(node.place, "this is no query; write SELECT {}", abbreviate(node.text, 60));
  return {node, around.database, around.names};
}

/// Engines give booleans as numbers, and sums and decimals as text.
bool cell_equals(const Value& cell, const Value& wanted) {
  if (cell == wanted) return true;
  const bool is_number = wanted.kind() == RUNABOUT_INTEGER || wanted.kind() == RUNABOUT_REAL;
  if (is_number && cell.kind() == RUNABOUT_TEXT) {
    std::string digits = cell.text();
    while (digits.find('.') != std::string::npos && (digits.ends_with('0') || digits.ends_with('.')))
      digits.pop_back();
    return digits == text_of(wanted);
  }
  return wanted.kind() == RUNABOUT_BOOLEAN && cell == std::int64_t{wanted.boolean()};
}

Act read_check(const Node& node, const Surroundings& around) {
  const Node& query = node.kind == map ? *node.find("sql") : node;
  const Node* equals = node.find("equals");
  return
      [sql = read_question(query, around), wanted = equals ? read_value(*equals, around.names) : Evaluate(),
       message =
           node.text_at("message", (equals ? "the value differs: " : "not true: ") + fold_space(query.text)),
       place = query.place](Scope& scope) {
        const Value cell = sql.value(scope);
        if (!wanted) return Context::current().expect(is_true(cell), message, place);
        const Value value = wanted(scope);
        Context::current().expect_equal(cell, cell_equals(cell, value) ? cell : value, message, place);
      };
}

// Verbs

Act in_order(std::vector<Act> acts) {
  return [acts = std::move(acts)](Scope& scope) {
    for (const Act& act : acts) act(scope);
  };
}

/// One of several requests that overlap.
struct Contender {
  std::function<std::optional<Request>(Scope&)> request;
  std::function<void(Scope&, Result)> follow_up;

  Contender(const Node& node, const Surroundings& around)
      : request(read_request(node, around)), follow_up(read_follow_up(node, around)) {}

  static Contender of_request(const Node& node, const Surroundings& outer) {
    if (node.find("command"))
      refuse(node.place, "a request is needed here; only a race's competitor can be a command");
    return {node, outer.inside(node)};
  }

  Request make(Scope& scope) const {
    const std::optional<Request> made = request(scope);
    if (!made) Context::current().skip("the page was rejected");
    return *made;
  }
};

Act read_race(const Node& node, const Surroundings& around) {
  const Node& rival = *node.find("competitor");
  const Node* patience = node.find("patience");
  RaceOptions options;
  if (const Node* writes = node.find("writes")) options.writes = writes->scalar().integer();
  if (patience) options.patience = read_duration(patience->text, patience->place);
  return [options, database = around.database, place = rival.place,
          table = Template(*node.find("table"), around.names),
          held = Contender::of_request(*node.find("request"), around),
          other = Contender(rival, around.inside(rival)),
          command = rival.find("command") ? read_command(rival, around) : nullptr](Scope& scope) {
    const Context& ctx = Context::current();
    const RaceOptions how{options.writes, options.patience, database};
    const Request request = held.make(scope);
    if (command) {
      const CommandRace race = ctx.racing(table.text(scope), request, command(scope), how, place);
      held.follow_up(scope, {race.request});
      other.follow_up(scope, {.output = race.output});
    } else {
      const Race race = ctx.racing(table.text(scope), request, other.make(scope), how);
      held.follow_up(scope, {race.request});
      other.follow_up(scope, {race.competitor});
    }
  };
}

Act read_together(const Node& node, const Surroundings& around) {
  std::vector<Contender> all;
  all.reserve(node.items.size());
  for (const Node* item : node.items) all.push_back(Contender::of_request(*item, around));
  return [all = std::move(all)](Scope& scope) {
    std::vector<Request> requests;
    requests.reserve(all.size());
    for (const Contender& each : all) requests.push_back(each.make(scope));
    const std::vector<Response> responses = Context::current().simultaneously(requests);
    for (std::size_t i = 0; i < all.size(); ++i) all[i].follow_up(scope, {responses[i]});
  };
}

std::function<void()> journey_in_time(const std::string& where, Place place) {
  if (where == "back") return [] { Context::current().travel_back(); };
  const bool is_date = where.size() > 4 && where[4] == '-';
  if (is_date) return [where] { Context::current().travel_to(where); };
  const int sign = where.starts_with('-') ? -1 : 1;
  const auto by =
      std::chrono::duration_cast<std::chrono::seconds>(read_duration(where.substr(sign < 0), place));
  return [by = by * sign] { Context::current().travel(by); };
}

Act read_travel(const Node& node, Names& names) {
  const Template where(node, names);
  if (!where.has_names()) journey_in_time(node.text, node.place);
  return [where, place = node.place](Scope& scope) {
    try {
      journey_in_time(where.text(scope), place)();
    } catch (const Error& error) {
      runabout::abort(error.what());
    }
  };
}

Act read_login(const Node& node, const Surroundings& around, bool logs_in) {
  const Template actor(node, around.names);
  if (!actor.has_names()) around.names.note_actor(node);
  return [=, guard = around.guard ? Template(*around.guard, around.names) : Template()](Scope& scope) {
    const Client client(actor.text(scope), guard.text(scope));
    logs_in ? client.log_in() : client.log_out();
  };
}

/// Any verb but a request or a command.
Act read_other_verb(const Node& node, const Surroundings& around) {
  std::vector<Act> acts;
  for (const std::string_view key : {"racing", "together", "travel"}) {
    const Node* value = node.find(key);
    if (!value) continue;
    require_trail(*value, around, key);
    if (key == "travel") return read_travel(*value, around.names);
    return key == "racing" ? read_race(*value, around) : read_together(*value, around);
  }
  if (node.find("do")) return read_actions(node.items_at("do"), around);
  for (const Node* each : node.items_at("sql"))
    acts.emplace_back([sql = Sql(*each, around.database, around.names)](Scope& scope) { sql.rows(scope); });
  for (const Node* each : node.items_at("log_in")) acts.push_back(read_login(*each, around, true));
  for (const Node* each : node.items_at("log_out")) acts.push_back(read_login(*each, around, false));
  for (const Node::Entry& entry : node.entries_at("actors")) {
    acts.emplace_back([name = entry.key.text, describe = read_actor(entry, around)](Scope& scope) {
      Actor actor(name);
      describe(actor, scope);
      Context::current().add_actor(actor);
    });
  }
  return in_order(std::move(acts));
}

std::function<Result(Scope&)> read_verb(const Node& node, const Surroundings& around) {
  if (const Node* line = node.find("command")) {
    return [command = read_command(node, around), place = line->place](Scope& scope) {
      return Result{.output = Context::current().run(command(scope), place)};
    };
  }
  if (auto request = read_request(node, around)) {
    return [request = std::move(request)](Scope& scope) {
      const std::optional<Request> made = request(scope);
      return Result{made ? made->send() : Context::current().last_response()};
    };
  }
  return [act = read_other_verb(node, around)](Scope& scope) {
    act(scope);
    return Result();
  };
}

Act read_action(const Node& node, const Surroundings& outer, bool is_step) {
  const Surroundings around = outer.inside(node);
  // In the order in which they play, since each may define names for the next.
  Act draw = read_draws(node, around);
  auto applies = read_conditions(node.items_at("if"), around);
  auto verb = read_verb(node, around);
  auto follow_up = read_follow_up(node, around);
  std::vector<Act> checks;
  for (const Node* check : node.items_at("check")) checks.push_back(read_check(*check, around));
  return [is_step, draw = std::move(draw), applies = std::move(applies), verb = std::move(verb),
          follow_up = std::move(follow_up), checks = std::move(checks)](Scope& scope) {
    draw(scope);
    if (!applies(scope)) return is_step ? Context::current().noop("its `if` is false") : void();
    follow_up(scope, verb(scope));
    for (const Act& check : checks) check(scope);
  };
}

void check_guard(const Node& name, const std::vector<std::string>& guards) {
  if (is_among({"bearer", "basic"}, name.text) || std::ranges::find(guards, name.text) != guards.end())
    return;
  refuse(name.place, R"(unknown guard "{}".{} Declare it under "guards".)", name.text,
         did_you_mean(name.text, guards));
}

std::string guard_of(const Node& login, const std::vector<std::string>& guards) {
  if (const Node* named = login.find("guard")) {
    check_guard(*named, guards);
    return named->text;
  }
  if (guards.empty()) refuse(login.place, R"(a login needs a guard; declare one under "guards")");
  if (guards.size() > 1)
    refuse(login.place, R"(there are several guards; add "guard", as one of {})", quoted_list(guards));
  return guards.front();
}

}  // namespace

Surroundings Surroundings::inside(const Node& node) const {
  Surroundings inner = *this;
  if (const Node* own = node.find("as")) {
    inner.actor = own;
    if (own->text.find('$') == std::string::npos && !own->text.empty()) names.note_actor(*own);
  }
  if (const Node* own = node.find("guard")) {
    inner.guard = own;
    if (own->text.find('$') == std::string::npos) check_guard(*own, guards);
  }
  inner.database = node.text_at("db", database);
  return inner;
}

Act read_step_action(const Node& node, const Surroundings& outer) { return read_action(node, outer, true); }

Act read_actions(std::span<const Node* const> nodes, const Surroundings& outer) {
  std::vector<Act> acts;
  for (const Node* node : nodes) acts.push_back(read_action(*node, outer, false));
  return in_order(std::move(acts));
}

std::function<bool(const Scope&)> read_conditions(std::span<const Node* const> nodes,
                                                  const Surroundings& around) {
  std::vector<Sql> all;
  for (const Node* node : nodes) all.push_back(read_question(*node, around));
  return [all = std::move(all)](const Scope& scope) {
    return std::ranges::all_of(all, [&](const Sql& sql) { return is_true(sql.value(scope)); });
  };
}

std::function<void(Actor&, const Scope&)> read_actor(const Node::Entry& entry, const Surroundings& around) {
  struct Login {
    std::string guard;
    Template user;
    Template secret;
  };
  Names& names = around.names;
  names.add_actor(entry.key.text);
  std::vector<Login> logins;
  const auto add_login = [&](const std::string& guard, const Node* user, const Node& secret) {
    logins.push_back({guard, Template(user ? *user : entry.key, names), Template(secret, names)});
  };
  // The first that is written is the actor's default.
  for (const auto& [key, value] : entry.value.entries) {
    if (key.text == "bearer") add_login("bearer", nullptr, value);
    if (key.text == "basic") add_login("basic", value.find("user"), *value.find("password"));
    if (key.text != "login") continue;
    for (const Node* login : entry.value.items_at("login"))
      add_login(guard_of(*login, around.guards), login->find("user"), *login->find("password"));
  }
  std::vector<std::pair<std::string, Template>> headers;
  for (const auto& [name, value] : entry.value.entries_at("headers"))
    headers.emplace_back(name.text, Template(value, names));
  return [logins = std::move(logins), headers = std::move(headers)](Actor& actor, const Scope& scope) {
    for (const auto& [guard, user, secret] : logins) actor.login(guard, user.text(scope), secret.text(scope));
    for (const auto& [name, value] : headers) actor.header(name, value.text(scope));
  };
}

std::pair<std::string_view, std::string_view> ends_of_range(std::string_view text) {
  const auto dots = text.find("..");
  if (dots == std::string_view::npos) return {text, text};
  return {trim(text.substr(0, dots)), trim(text.substr(dots + 2))};
}

std::chrono::milliseconds read_duration(std::string_view text, Place place) {
  const std::optional<Duration> duration = parse_duration(text);
  if (!duration)
    refuse(place, R"("{}" is no length of time; write one such as 500ms, 90s, 2h or 7d, up to 366d)", text);
  return std::chrono::duration_cast<std::chrono::milliseconds>(*duration);
}

}  // namespace runabout::journey_file
