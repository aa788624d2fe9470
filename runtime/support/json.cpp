#include "support/json.hpp"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

using Json = nlohmann::json;

/// Builds a `Value` straight from the parser's events, which keeps the order of keys and bounds the depth.
class Builder final : public nlohmann::json_sax<Json> {
 public:
  Value take() { return std::move(root_); }

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override {
    if (value > std::numeric_limits<std::int64_t>::max()) return add(std::to_string(value));
    return add(static_cast<std::int64_t>(value));
  }
  bool number_float(number_float_t value, const string_t& written) override {
    const bool is_huge_integer = written.find_first_of(".eE") == std::string::npos;
    return is_huge_integer ? add(written) : add(value);
  }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(Object{}); }
  bool key(string_t& name) override {
    std::get<Object>(open_.back()).push_back({std::move(name), {}});
    return true;
  }
  bool end_object() override { return close(); }
  bool start_array(std::size_t) override { return open(List{}); }
  bool end_array() override { return close(); }
  bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
    const std::string_view what = error.what();  // starts with an id in brackets
    throw input_error("bad_json", "{}", abbreviate(what.substr(what.find("] ") + 2), 300));
  }

 private:
  bool open(Value container) {
    if (open_.size() == max_json_depth) {
      throw input_error("bad_json", "it is nested more than {} levels deep", max_json_depth);
    }
    open_.push_back(std::move(container));
    return true;
  }

  bool close() {
    Value finished = std::move(open_.back());
    open_.pop_back();
    return add(std::move(finished));
  }

  bool add(Value value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (auto* list = std::get_if<List>(&open_.back())) {
      list->push_back(std::move(value));
    } else {
      std::get<Object>(open_.back()).back().value = std::move(value);
    }
    return true;
  }

  List open_;
  Value root_;
};

struct Writer {
  std::string& out;
  int indented_levels;
  int level = 0;

  void operator()(std::monostate) const { out += "null"; }
  void operator()(bool value) const { out += value ? "true" : "false"; }
  void operator()(std::int64_t value) const { out += std::to_string(value); }
  void operator()(double value) const { out += Json(value).dump(); }
  void operator()(const std::string& text) const {
    out += Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  void operator()(const Blob& blob) const { (*this)(blob.bytes); }
  void operator()(const List& items) const { enclose('[', items, ']'); }
  void operator()(const Object& members) const { enclose('{', members, '}'); }

  void write(const Value& value) const { std::visit(*this, static_cast<const Value::variant&>(value)); }
  void write(const Member& member) const {
    (*this)(member.name);
    out += level <= indented_levels ? ": " : ":";
    write(member.value);
  }

  template <typename Items>
  void enclose(char opening, const Items& items, char closing) const {
    const Writer inner{out, indented_levels, level + 1};
    const bool indented = level < indented_levels && !items.empty();
    out += opening;
    for (const auto& item : items) {
      if (&item != items.data()) out += ',';
      if (indented) inner.start_line();
      inner.write(item);
    }
    if (indented) start_line();
    out += closing;
  }

  void start_line() const { out.append("\n").append(2 * static_cast<std::size_t>(level), ' '); }
};

const Value* child(const Value& parent, std::string_view token) {
  const auto* items = parent.as<List>();
  if (!items) return parent.find(replace_all(replace_all(token, "~1", "/"), "~0", "~"));
  const auto index = parse_integer(token);
  return index && *index >= 0 && *index < std::ssize(*items) ? &(*items)[*index] : nullptr;
}

}  // namespace

Value parse_json(std::string_view text) {
  Builder builder;
  Json::sax_parse(text, &builder);
  return builder.take();
}

std::string to_json(const Value& value, int indented_levels) {
  std::string out;
  Writer{out, indented_levels}.write(value);
  return out;
}

const Value* at_pointer(const Value& root, std::string_view pointer) {
  if (pointer.empty()) return &root;
  if (!pointer.starts_with('/')) {
    throw input_error("bad_pointer", R"(a JSON pointer starts with a slash: write "/{0}", not "{0}")",
                      pointer);
  }
  const Value* value = &root;
  for (const std::string_view token : split(pointer.substr(1), '/')) {
    if (value) value = child(*value, token);
  }
  return value;
}

}  // namespace runabout
