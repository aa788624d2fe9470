#include "names.hpp"

#include <algorithm>
#include <cctype>

#include "support/percent.hpp"
#include "support/text.hpp"

namespace runabout::journey_file {
namespace {

bool starts_name(char c) {
  return std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '_' || (c & 0x80) != 0;
}
bool is_in_name(char c) { return starts_name(c) || std::isdigit(static_cast<unsigned char>(c)) != 0; }

/// Of the `name.field` that the text starts with.
std::size_t dotted_length(std::string_view text) {
  if (text.empty() || !starts_name(text.front())) return 0;
  std::size_t at = 0;
  while (at < text.size() &&
         (is_in_name(text[at]) || (text[at] == '.' && at + 1 < text.size() && is_in_name(text[at + 1]))))
    ++at;
  return at;
}

/// Of the quoted text or the comment that the SQL starts with.
std::size_t inert_length(std::string_view sql) {
  using Ends = std::pair<std::string_view, std::string_view>;
  for (const auto& [open, close] : {Ends{"'", "'"}, {"\"", "\""}, {"`", "`"}, {"--", "\n"}, {"/*", "*/"}}) {
    if (!sql.starts_with(open)) continue;
    const auto end = sql.find(close, open.size());
    return end == std::string_view::npos ? sql.size() : end + close.size();
  }
  return 0;
}

void note_names_in(std::string_view inert, Place place, Names& names) {
  if (!inert.starts_with('\'') && !inert.starts_with('"')) return;
  for (auto at = inert.find('$'); at != std::string_view::npos; at = inert.find('$', at + 1)) {
    const std::string_view rest = inert.substr(at + (inert.substr(at).starts_with("${") ? 2 : 1));
    const std::string_view dotted = rest.substr(0, dotted_length(rest));
    if (!dotted.empty()) names.note_quoted(place, std::string(split(dotted, '.').front()));
  }
}

[[noreturn]] void refuse_quoted(Place place, const std::string& name) {
  refuse(place,
         "${} is inside quotes in SQL, where it cannot be bound; leave out the quotes, and join texts with "
         "concat() or ||",
         name);
}

void check_spelling(const Node& name) {
  if (is_among({"param", "this"}, name.text))
    refuse(name.place, "${} is built in; choose another name", name.text);
  if (name.text.empty() || !starts_name(name.text.front()) || !std::ranges::all_of(name.text, is_in_name))
    refuse(name.place, R"("{}" cannot be a $name; use letters, digits and _, and start with a letter)",
           name.text);
}

std::vector<std::string> keys_of(const std::map<std::string, bool>& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& [key, value] : map) keys.push_back(key);
  return keys;
}

Value about_this(const std::string& field, const std::string& step) {
  const Context& ctx = Context::current();
  if (field == "run") return ctx.times_ran(step) + 1;
  if (field == "now") return ctx.now().time_since_epoch().count();
  return ctx.label();
}

Value field_of(const Value& whole, const std::string& field, const Reference& reference) {
  if (const auto index = parse_integer(field); index && whole.kind() == RUNABOUT_LIST) return whole[*index];
  std::vector<std::string> known;
  for (const Value& item : whole) {
    if (item.name() == field) return item;
    if (!item.name().empty()) known.push_back(item.name());
  }
  give_up(reference.place, known.empty()
                               ? fmt::format(R"(${0} has no "{1}"; if that is only text, write ${{{0}}}.{1})",
                                             reference.name, field)
                               : fmt::format(R"(${} has no "{}".{} It has {}.)", reference.name, field,
                                             did_you_mean(field, known), quoted_list(known)));
}

/// MySQL takes only `?`, and it alone runs what is in such a comment. SQLite takes PostgreSQL's `$1`.
bool takes_question_marks(const std::string& database) {
  static std::map<std::string, bool> known;
  if (!known.contains(database)) known[database] = Database(database).query_value("SELECT 0 /*! + 1 */") == 1;
  return known[database];
}

}  // namespace

Value Reference::get(const Scope& scope, bool may_be_unset) const {
  if (constant) return *constant;
  if (name == "this") return about_this(fields.front(), step);
  const auto own = scope.values.find(name);
  Value value = own == scope.values.end() ? Context::current().get(name) : own->second;
  if (value.is_null() && own == scope.values.end() && !may_be_unset) {
    if (scope.is_teardown) throw Skip();
    give_up(place,
            fmt::format("nothing is remembered as ${0} yet in this trail; put this step after the one that "
                        "remembers it, or give it \"when: ${0}\"",
                        name));
  }
  for (const std::string& field : fields) {
    if (!value.is_null()) value = field_of(value, field, *this);
  }
  return value;
}

Value Reference::get_scalar(const Scope& scope, bool may_be_unset) const {
  Value value = get(scope, may_be_unset);
  if (value.kind() != RUNABOUT_LIST && value.kind() != RUNABOUT_OBJECT) return value;
  const std::string whole = fields.empty() ? name : name + "." + join(fields, ".");
  const std::string first = value[0].name();
  give_up(place, fmt::format("${0} is a row or a list, and one value is needed here; write ${0}.{1}", whole,
                             first.empty() ? "0" : first));
}

void Names::enter(std::string step) {
  step_ = std::move(step);
  draws_.clear();
}

void Names::add_draw(const Node& name, bool has_fields) {
  check_spelling(name);
  draws_[name.text] = has_fields;
}

void Names::add_memory(const Node& name) {
  check_spelling(name);
  draws_.erase(name.text);
  remembered_[name.text] = true;
}

Reference Names::refer(Place place, std::string_view dotted) {
  const std::vector<std::string_view> parts = split(dotted, '.');
  Reference reference{place, std::string(parts.front()), {parts.begin() + 1, parts.end()}};
  const std::string fields = join(reference.fields, ".");
  if (reference.name == "param") {
    if (fields.empty()) refuse(place, "$param needs a name, as in $param.token");
    reference.constant = parameters_(fields);
    if (reference.constant->is_null())
      refuse(place, R"($param.{0} is not set; add --param {0}=VALUE, or a default under "params")", fields);
  } else if (!advice_.empty()) {
    refuse(place, "${0} is not defined: {1}, or write $${0} for the text", reference.name, advice_);
  } else if (reference.name == "this") {
    if (!is_among({"instance", "now"}, fields) && (fields != "run" || step_.empty()))
      refuse(place, "${} is not defined; there are $this.instance, $this.now and, in a step, $this.run",
             dotted);
    reference.step = step_;
  } else if (const auto draw = draws_.find(reference.name); draw == draws_.end()) {
    // Draws are out of sight by the time of the check. A few are enough to find the one that was meant.
    const bool may_guess = !remembered_.contains(reference.name) && draws_.size() <= 100;
    uses_.push_back(
        {place, reference.name, false, may_guess ? did_you_mean(reference.name, keys_of(draws_)) : ""});
  } else if (!draw->second && !fields.empty()) {
    refuse(place, R"(${0} has no "{1}"; if that is only text, write ${{{0}}}.{1})", reference.name, fields);
  }
  return reference;
}

void Names::note_quoted(Place place, const std::string& name) {
  if (draws_.contains(name) || is_among({"param", "this"}, name)) refuse_quoted(place, name);
  uses_.push_back({place, name, true});
}

void Names::check() const {
  for (const auto& [place, name, is_quoted, nearest_draw] : uses_) {
    if (remembered_.contains(name) != is_quoted) continue;
    if (is_quoted) refuse_quoted(place, name);
    refuse(place,
           "${0} is not defined.{1} Draw it in this step or remember it in any, or write $${0} for the text.",
           name, nearest_draw.empty() ? did_you_mean(name, keys_of(remembered_)) : nearest_draw);
  }
  for (const Node* used : actors_used_) {
    if (actors_.empty() || std::ranges::find(actors_, used->text) != actors_.end()) continue;
    refuse(used->place, R"(unknown actor "{}".{} The actors are {}.)", used->text,
           did_you_mean(used->text, actors_), quoted_list(actors_));
  }
}

Template::Template(std::string_view written, Place place, Names& names, Syntax syntax) {
  while (!written.empty()) {
    std::size_t literal = 1;
    if (const std::size_t inert = syntax == Syntax::sql ? inert_length(written) : 0) {
      note_names_in(written.substr(0, literal = inert), place, names);
    } else if (written.starts_with("$$")) {
      // In SQL it is one of PostgreSQL's quotes.
      syntax == Syntax::sql ? void(literal = 2) : written.remove_prefix(1);
    } else if (written.starts_with('$')) {
      const bool has_braces = written.starts_with("${");
      const std::size_t length = has_braces ? written.find('}') - 2 : dotted_length(written.substr(1));
      if (has_braces && (length == 0 || length > written.size()))
        refuse(place, "${{ needs a name and a }}; write $${{ for the text");
      if (length > 0) {
        references_.push_back(names.refer(place, written.substr(has_braces ? 2 : 1, length)));
        literals_.emplace_back();
        written.remove_prefix(length + (has_braces ? 3 : 1));
        continue;
      }
    }
    literals_.back() += written.substr(0, literal);
    written.remove_prefix(literal);
  }
}

const Reference* Template::only_name() const {
  return references_.size() == 1 && literals_[0].empty() && literals_[1].empty() ? references_.data()
                                                                                 : nullptr;
}

std::string Template::fill(const std::function<std::string(const Reference&)>& spell) const {
  std::string filled = literals_.front();
  for (std::size_t i = 0; i < references_.size(); ++i)
    filled.append(spell(references_[i])).append(literals_[i + 1]);
  return filled;
}

std::string Template::text(const Scope& scope) const {
  return fill([&](const Reference& each) { return text_of(each.get_scalar(scope)); });
}

std::string Template::path(const Scope& scope) const {
  return fill([&](const Reference& each) {
    std::string value = text_of(each.get_scalar(scope));
    if (only_name()) return value;
    return is_among({".", ".."}, value) ? replace_all(value, ".", "%2E") : percent_encode(value);
  });
}

Sql::Sql(const Node& node, std::string database, Names& names)
    : text_(node, names, Template::Syntax::sql), database_(std::move(database)), place_(node.place) {}

std::string Sql::bind(const Scope& scope, std::vector<Value>& values) const {
  return text_.fill([&](const Reference& each) -> std::string {
    Value value = each.get_scalar(scope, true);
    if (value.is_null()) return "NULL";
    values.push_back(std::move(value));
    return takes_question_marks(database_) ? "?" : fmt::format("${}", values.size());
  });
}

Value Sql::rows(const Scope& scope) const {
  std::vector<Value> values;
  const std::string sql = bind(scope, values);
  return Database(database_).query(sql, values, place_);
}

Value Sql::pick_row(const Scope& scope) const {
  std::vector<Value> values;
  const std::string sql = bind(scope, values);
  return Database(database_).pick_row(sql, values, place_);
}

Value Sql::value(const Scope& scope) const {
  const Reference* name = text_.only_name();
  return name ? name->get(scope, true) : rows(scope)[0][0];
}

Evaluate read_value(const Node& node, Names& names, bool as_written) {
  if (node.kind == text) {
    return [text = Template(node, names)](Scope& scope) {
      return text.only_name() ? text.only_name()->get(scope) : Value(text.text(scope));
    };
  }
  if (node.kind != list && node.kind != map) {
    const bool keeps_spelling = as_written && (node.kind & (integer | real)) != 0;
    return [value = keeps_spelling ? Value(node.text) : node.scalar()](Scope&) { return value; };
  }
  std::vector<std::pair<Template, Evaluate>> parts;
  parts.reserve(node.items.size() + node.entries.size());
  for (const Node* item : node.items) parts.emplace_back(Template(), read_value(*item, names, as_written));
  for (const auto& [key, item] : node.entries)
    parts.emplace_back(Template(key, names), read_value(item, names, as_written));
  return [parts = std::move(parts), is_list = node.kind == list](Scope& scope) {
    Value made = is_list ? Value::list() : Value::object();
    for (const auto& [key, item] : parts)
      is_list ? made.push(item(scope)) : made.add(key.text(scope), item(scope));
    return made;
  };
}

bool is_query(std::string_view text) {
  text = trim(text);
  return text.starts_with('(') || inert_length(text) > 0 ||
         is_among({"select", "with", "values", "table"}, lower_case(text.substr(0, dotted_length(text))));
}

bool is_true(const Value& value) {
  if (value.kind() == RUNABOUT_LIST || value.kind() == RUNABOUT_OBJECT) return !value.empty();
  if (value.is_null() || value == false) return false;
  // Sums and decimals come as text.
  const std::string digits = text_of(value);
  return digits.empty() || digits.find_first_not_of("0.") != std::string::npos;
}

std::string text_of(const Value& scalar) {
  switch (scalar.kind()) {
    case RUNABOUT_NULL:
      return {};
    case RUNABOUT_BOOLEAN:
      return scalar.boolean() ? "true" : "false";
    case RUNABOUT_INTEGER:
      return std::to_string(scalar.integer());
    case RUNABOUT_REAL:
      return fmt::format("{}", scalar.real());
    default:
      return scalar.text();
  }
}

void give_up(Place place, std::string_view message) { runabout::abort(with_place(place, message)); }

}  // namespace runabout::journey_file
