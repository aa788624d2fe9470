#include "http/form_data.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "http/url.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

const Object& members_of(const Value& fields) {
  static const Object none;
  if (fields.is_null()) return none;
  if (const auto* members = fields.as<Object>()) return *members;
  throw input_error("bad_request", R"(fields must be pairs such as {{{{"title", "Hello"}}}}, not {})",
                    kind_name(fields));
}

std::string text_at(const Value& object, std::string_view name) {
  const Value* value = object.find(name);
  return value ? plain_text(*value) : "";
}

void append(std::vector<Part>& parts, const std::string& name, const Value& value) {
  if (const auto* items = value.as<List>()) {
    for (const Value& item : *items) append(parts, name, item);
  } else if (value.find("filename")) {
    parts.push_back({name, text_at(value, "content"), text_at(value, "filename"), text_at(value, "type")});
  } else if (!value.is_null()) {
    parts.push_back({name, plain_text(value)});
  }
}

/// Sets the boxes and buttons of that name, and takes from `wanted` the values that they have. False if there
/// are none.
bool choose(Form& form, const std::string& name, bool wants_first, std::vector<Part>& wanted) {
  std::vector<Control*> choices;
  for (Control& control : form.controls) {
    if (control.name == name && control.kind >= Control::Kind::box) choices.push_back(&control);
  }
  if (choices.empty()) return false;
  if (wants_first) {
    if (std::ranges::none_of(choices, &Control::is_sent)) choices.front()->is_sent = true;
    return true;
  }
  for (Control* choice : choices)
    choice->is_sent =
        std::erase_if(wanted, [&](const Part& part) { return part.content == choice->value; }) > 0;
  return true;
}

}  // namespace

std::vector<Part> parts_of(const Value& fields) {
  std::vector<Part> parts;
  for (const auto& [name, value] : members_of(fields)) append(parts, name, value);
  return parts;
}

Fields fields_of(const Value& fields) { return fields_of(parts_of(fields)); }

Fields fields_of(const std::vector<Part>& parts) {
  Fields fields;
  for (const Part& part : parts) fields.push_back({part.name, part.content});
  return fields;
}

Submission fill_in(Form form, const Value& changes) {
  // Each control sends its own value, unless a change has put something in its place.
  std::map<std::size_t, std::vector<Part>> replacements;
  std::vector<Part> extras;
  for (const Member& change : members_of(changes)) {
    std::vector<Part> wanted;
    if (!change.value.as<bool>()) append(wanted, change.name, change.value);
    const bool wants_first = change.value == Value(true);
    if (choose(form, change.name, wants_first, wanted)) {
      std::ranges::move(wanted, std::back_inserter(extras));
      continue;
    }
    if (wants_first) wanted.push_back({change.name, "on"});
    for (std::size_t i = 0; i < form.controls.size(); ++i) {
      if (form.controls[i].name == change.name) replacements[i] = std::exchange(wanted, {});
    }
    std::ranges::move(wanted, std::back_inserter(extras));
  }

  std::vector<Part> parts;
  for (std::size_t i = 0; i < form.controls.size(); ++i) {
    const Control& control = form.controls[i];
    if (replacements.contains(i)) {
      std::ranges::move(replacements[i], std::back_inserter(parts));
    } else if (control.is_sent) {
      if (!control.name.empty()) parts.push_back({control.name, control.value});
      if (!control.action.empty()) form.action = control.action;
      if (!control.method.empty()) form.method = control.method;
    }
  }
  std::ranges::move(extras, std::back_inserter(parts));
  return {equal_ignoring_case(form.method, "post"), std::move(form.action), std::move(parts)};
}

void set_form_body(Request& request, std::vector<Part> parts, bool multipart) {
  // A multipart body must have at least one part.
  if (std::ranges::any_of(parts, [&](const Part& part) { return multipart || !part.filename.empty(); })) {
    request.parts = std::move(parts);
    return;
  }
  request.body = encode_fields(fields_of(parts));
  set_header(request.headers, {"Content-Type", "application/x-www-form-urlencoded"});
}

}  // namespace runabout
