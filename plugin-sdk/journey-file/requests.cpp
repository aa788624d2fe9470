#include "requests.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace runabout::journey_file {
namespace {

using Expectation = std::function<void(Scope&, const Response&)>;
using Source = std::function<Value(Scope&, Result&)>;

constexpr std::array<std::pair<std::string_view, const char*>, 7> methods{{{"get", "GET"},
                                                                           {"post", "POST"},
                                                                           {"put", "PUT"},
                                                                           {"patch", "PATCH"},
                                                                           {"delete", "DELETE"},
                                                                           {"head", "HEAD"},
                                                                           {"options", "OPTIONS"}}};

/// Of "scheme://host", or 0 if the URL has none.
std::size_t origin_length(std::string_view url) {
  const auto slashes = url.find("://");
  if (slashes == std::string_view::npos || slashes > url.find_first_of("/?#")) return 0;
  return std::min(url.find_first_of("/?#", slashes + 3), url.size());
}

/// The host's client takes the dot segments out.
std::string resolve(const std::string& page, const std::string& link) {
  if (origin_length(link) > 0) return link;
  if (link.starts_with("//")) return page.substr(0, page.find("//")) + link;
  if (link.starts_with('/')) return page.substr(0, origin_length(page)) + link;
  if (link.empty() || link.starts_with('#')) return page;
  const std::string path = page.substr(0, page.find('?'));
  return (link.starts_with('?') ? path : path.substr(0, path.rfind('/') + 1)) + link;
}

Template template_of(const Node* node, Names& names) { return node ? Template(*node, names) : Template(); }

Evaluate read_fields(const Node* node, Names& names) {
  if (node) return read_value(*node, names, true);
  return [](Scope&) { return Value(); };
}

Evaluate read_upload(const Node& node, Names& names) {
  std::string filename;
  std::string content;
  if (const Node* file = node.find("file")) {
    const std::string_view journeys = node.place.file;
    const std::string folder(file->text.starts_with('/') ? "" : journeys.substr(0, journeys.rfind('/') + 1));
    filename = split(file->text, '/').back();
    try {
      content = read_bytes(folder + file->text);
    } catch (const Error& error) {
      refuse(file->place, "{}", error.what());
    }
  }
  return [=, own_name = template_of(node.find("filename"), names),
          own = template_of(node.find("content"), names),
          type = node.text_at("type", "application/octet-stream")](Scope& scope) {
    const std::string name = own_name.text(scope);
    return upload(name.empty() ? filename : name, content + own.text(scope), type);
  };
}

/// Null if there are neither fields nor uploads.
Evaluate read_form(const Node& node, Names& names) {
  Evaluate fields = read_fields(node.find(node.find("multipart") ? "multipart" : "form"), names);
  std::vector<std::pair<std::string, Evaluate>> uploads;
  for (const auto& [field, file] : node.entries_at("upload")) {
    if (node.find("json") || node.find("body"))
      refuse(file.place, R"(an upload is part of a form; use "form")");
    uploads.emplace_back(field.text, read_upload(file, names));
  }
  return [fields = std::move(fields), uploads = std::move(uploads)](Scope& scope) {
    Value form = fields(scope);
    for (const auto& [field, file] : uploads) form.add(field, file(scope));
    return form;
  };
}

/// Each of the node's keys as a change to a request.
using Change = std::function<void(Scope&, Request&)>;

std::vector<Change> read_changes(const Node& node, Names& names) {
  std::vector<Change> changes;
  if (const Node* json = node.find("json")) {
    changes.emplace_back(
        [value = read_value(*json, names)](Scope& scope, Request& it) { it.json(value(scope)); });
  }
  if (const Node* body = node.find("body")) {
    changes.emplace_back([text = Template(*body, names), type = node.text_at("content_type")](
                             Scope& scope, Request& it) { it.raw(text.text(scope), type); });
  }
  if (!node.find("submit") && (node.find("form") || node.find("multipart") || node.find("upload"))) {
    changes.emplace_back(
        [form = read_form(node, names), set = node.find("multipart") ? &Request::multipart : &Request::form](
            Scope& scope, Request& it) { (it.*set)(form(scope)); });
  }
  for (const auto& [key, add] : {std::pair{"query", &Request::query}, {"headers", &Request::header}}) {
    if (!node.find(key)) continue;
    changes.emplace_back(
        [fields = read_fields(node.find(key), names), adder = add](Scope& scope, Request& it) {
          for (const Value& field : fields(scope)) (it.*adder)(field.name(), field);
        });
  }
  if (node.is_on("follow_redirects"))
    changes.emplace_back([](Scope&, Request& it) { it.follow_redirects(); });
  if (node.is_on("preparatory")) changes.emplace_back([](Scope&, Request& it) { it.preparatory(); });
  if (const Node* error = node.find("allow_error")) {
    const auto status = static_cast<int>(error->scalar().integer());
    changes.emplace_back([status](Scope&, Request& it) { it.allow_error(status); });
  }
  return changes;
}

using Start = std::function<std::optional<Request>(Scope&, const Client&)>;

Start read_start_on_page(const Node& node, const Node& selector, Names& names) {
  return [place = selector.place, is_link = node.find("link") != nullptr,
          fetches = node.find("page") != nullptr, path = template_of(node.find("page"), names),
          pattern = Template(selector, names),
          form = read_form(node, names)](Scope& scope, const Client& client) -> std::optional<Request> {
    const Response page = fetches ? client.send(get(path.path(scope), place).follow_redirects().preparatory())
                                  : Context::current().last_response();
    if (fetches && page.rejected()) return std::nullopt;
    if (is_link) return get(resolve(page.url(), page.select(pattern.text(scope), "href", place)), place);
    return submit(page, pattern.text(scope), form(scope), place);
  };
}

Start read_start(const Node& node, Names& names) {
  for (const auto& [key, method] : methods) {
    const Node* path = node.find(key);
    if (!path) continue;
    return [verb = method, pattern = Template(*path, names), place = path->place](
               Scope& scope, const Client&) { return Request(verb, pattern.path(scope), {}, place); };
  }
  const Node* selector = node.find(node.find("link") ? "link" : "submit");
  return selector ? read_start_on_page(node, *selector, names) : Start();
}

Expectation read_status(const Node& node, Names& names) {
  const Place place = node.place;
  if (node.text == "accepted") return [=](Scope&, const Response& it) { it.expect_accepted(place); };
  if (node.text == "rejected") return [=](Scope&, const Response& it) { it.expect_rejected(place); };
  for (const Node* each : node.kind == list ? node.items : std::vector{&node}) {
    const std::int64_t status = parse_integer(each->text).value_or(0);
    if ((status >= 100 && status < 600) || each->text.starts_with('$')) continue;
    refuse(each->place, R"("{}" is no status; write a number such as 201, accepted or rejected)", each->text);
  }
  return [place, wanted = read_value(node, names)](Scope& scope, const Response& it) {
    const Value statuses = wanted(scope);
    if (statuses.kind() != RUNABOUT_LIST) {
      it.expect_status(static_cast<int>(statuses.integer(place)), place);
    } else {
      const bool is_listed =
          std::ranges::any_of(statuses, [&](const Value& each) { return each == it.status(); });
      Context::current().expect_equal(it.status(), is_listed ? Value(it.status()) : statuses,
                                      "the status differs", place);
    }
  };
}

void check_pointer(const Node& node) {
  if (!node.text.empty() && !node.text.starts_with('/'))
    refuse(node.place, R"("{0}" is no JSON pointer; start it with a slash, as in /{0})", node.text);
}

/// One entry under `json`, `select` or `headers`.
Expectation read_comparison(const std::string& kind, const Node::Entry& entry, Names& names) {
  const Template key(entry.key, names);
  const Place place = entry.key.place;
  if (kind == "json") {
    check_pointer(entry.key);
    return [=, wanted = read_value(entry.value, names)](Scope& scope, const Response& it) {
      it.expect_json(key.text(scope), wanted(scope), place);
    };
  }
  return [=, wanted = Template(entry.value, names), is_header = kind == "headers"](Scope& scope,
                                                                                   const Response& it) {
    const std::string name = key.text(scope);
    Context::current().expect_equal(is_header ? it.header(name) : it.select(name, "", place),
                                    wanted.text(scope), name + " differs", place);
  };
}

/// One text under `contains`, `shows`, `hides` or `redirect`.
Expectation read_search(const std::string& kind, const Node& node, Names& names) {
  return [kind, pattern = Template(node, names), place = node.place](Scope& scope, const Response& it) {
    const Context& ctx = Context::current();
    const std::string wanted = pattern.text(scope);
    if (kind == "contains") it.expect_contains(wanted, place);
    if (kind == "shows") ctx.expect(it.shows(wanted), "nothing on the page matches " + wanted, place);
    if (kind == "hides") ctx.expect(!it.shows(wanted), "something on the page matches " + wanted, place);
    if (kind == "redirect")
      ctx.expect(redirects_to(it, wanted), "the response does not redirect to " + wanted, place);
  };
}

std::vector<Expectation> read_expectations(const Node& node, Names& names) {
  if (node.kind != map) return {read_status(node, names)};
  std::vector<Expectation> all;
  for (const auto& [key, value] : node.entries) {
    if (key.text == "status") {
      all.insert(all.begin(), read_status(value, names));
    } else if (value.kind == map) {
      for (const Node::Entry& entry : value.entries) all.push_back(read_comparison(key.text, entry, names));
    } else {
      for (const Node* item : node.items_at(key.text)) all.push_back(read_search(key.text, *item, names));
    }
  }
  return all;
}

Source read_source(const Node& node, const Node& action, const Surroundings& around) {
  const Place place = node.place;
  const Node* given = node.kind == null || node.text.starts_with('$') ? &node : node.find("value");
  if (given)
    return [value = read_value(*given, around.names)](Scope& scope, Result&) { return value(scope); };
  if (node.kind == map) {
    const std::string kind = node.entries[node.entries[0].key.text == "attribute" ? 1 : 0].key.text;
    return [=, pattern = Template(*node.find(kind), around.names), attribute = node.text_at("attribute")](
               Scope& scope, Result& result) -> Value {
      const std::string name = pattern.text(scope);
      if (kind == "select") return result.response().select(name, attribute, place);
      const std::string found =
          kind == "header" ? result.response().header(name) : result.response().cookie(name);
      if (found.empty()) Context::current().fail(fmt::format("the response has no {} {}", kind, name), place);
      return found;
    };
  }
  if (node.text.empty() || node.text.starts_with('/')) {
    return [place, pointer = Template(node, around.names)](Scope& scope, Result& result) {
      return result.response().json(pointer.text(scope), place);
    };
  }
  if (node.text == "location_id") return [=](Scope&, Result& it) { return it.response().location_id(place); };
  if (node.text == "output" && action.find("command")) return [](Scope&, Result& it) { return it.output; };
  if (!is_query(node.text)) {
    refuse(place,
           R"(cannot tell where "{0}" comes from; write a JSON pointer such as /id, a SELECT, location_id, )"
           "a command's output, or {{value: {0}}}",
           abbreviate(node.text, 60));
  }
  return [sql = Sql(node, around.database, around.names)](Scope& scope, Result&) { return sql.value(scope); };
}

void keep(Scope& scope, const std::string& name, const Value& value, bool pushes) {
  pushes ? Context::current().push(name, value) : Context::current().remember(name, value);
  // A teardown wants the value of its own execution.
  scope.values.erase(name);
  if (!pushes) scope.values.emplace(name, value);
}

}  // namespace

std::function<std::optional<Request>(Scope&)> read_request(const Node& node, const Surroundings& around) {
  Start start = read_start(node, around.names);
  if (!start) return {};
  return [start = std::move(start), changes = read_changes(node, around.names),
          actor = template_of(around.actor, around.names),
          guard = template_of(around.guard, around.names)](Scope& scope) {
    const std::string who = actor.text(scope);
    const std::string how = guard.text(scope);
    std::optional<Request> request = start(scope, Client(who, how));
    if (!request) return request;
    request->as(who, how);
    for (const Change& change : changes) change(scope, *request);
    return request;
  };
}

std::function<Command(const Scope&)> read_command(const Node& node, const Surroundings& around) {
  if (const Node* expectation = node.find("expect"))
    refuse(expectation->place,
           "a command has no response, and must exit with 0; remove this, or use \"check\"");
  return [line = Template(*node.find("command"), around.names),
          prepares = node.is_on("preparatory")](const Scope& scope) {
    std::vector<Value> values;
    const std::string pattern = line.fill([&](const Reference& each) {
      values.push_back(each.get_scalar(scope));
      return "{}";
    });
    Command command = Command::with_values(pattern, values);
    if (prepares) command.preparatory();
    return command;
  };
}

std::function<void(Scope&, Result)> read_follow_up(const Node& node, const Surroundings& around) {
  struct Memory {
    std::string name;
    Source source;
    bool pushes;
  };
  std::vector<Expectation> expectations;
  if (const Node* expected = node.find("expect")) expectations = read_expectations(*expected, around.names);
  std::vector<Memory> memories;
  for (const bool pushes : {false, true}) {
    for (const auto& [name, source] : node.entries_at(pushes ? "push" : "remember")) {
      memories.push_back({name.text, read_source(source, node, around), pushes});
      around.names.add_memory(name);
    }
  }
  return
      [expectations = std::move(expectations), memories = std::move(memories)](Scope& scope, Result result) {
        if (expectations.empty() && result.own && result.own->rejected()) return;
        for (const Expectation& expectation : expectations) expectation(scope, result.response());
        for (const auto& [name, source, pushes] : memories) keep(scope, name, source(scope, result), pushes);
      };
}

bool redirects_to(const Response& response, const std::string& pattern) {
  if (response.status() / 100 != 3 || response.header("location").empty()) return false;
  const std::string url = resolve(response.url(), response.header("location"));
  const std::string path = url.substr(0, url.find_first_of("?#")).substr(origin_length(url));
  return ::fnmatch(pattern.c_str(), path.empty() ? "/" : path.c_str(), 0) == 0;
}

}  // namespace runabout::journey_file
