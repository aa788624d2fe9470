#include "http/form_data.hpp"

#include <algorithm>

#include "http/url.hpp"
#include "support/error.hpp"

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

std::vector<Part> fill_in(const Form& form, const Value& changes) {
  std::vector<Part> parts;
  for (const auto& [name, value] : form.fields) parts.push_back({name, value});

  for (const Member& change : members_of(changes)) {
    std::vector<Part> replacement;
    for (const Field& twin : form.twins) {
      if (twin.name == change.name) replacement.push_back({twin.name, twin.value});
    }
    const auto option = std::ranges::find(form.options, change.name, &Field::name);
    if (const auto* checked = change.value.as<bool>(); !checked) {
      append(replacement, change.name, change.value);
    } else if (*checked) {
      replacement.push_back({change.name, option == form.options.end() ? "on" : option->value});
    }
    // In the place of the first one, since the order of fields can matter.
    const auto place = std::ranges::find(parts, change.name, &Part::name) - parts.begin();
    std::erase_if(parts, [&](const Part& part) { return part.name == change.name; });
    parts.insert(parts.begin() + place, replacement.begin(), replacement.end());
  }
  return parts;
}

void set_form_body(Request& request, std::vector<Part> parts, bool multipart) {
  if (multipart || std::ranges::any_of(parts, [](const Part& part) { return !part.filename.empty(); })) {
    request.parts = std::move(parts);
    return;
  }
  request.body = encode_fields(fields_of(parts));
  set_header(request.headers, {"Content-Type", "application/x-www-form-urlencoded"});
}

}  // namespace runabout
