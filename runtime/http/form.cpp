#include "http/form.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>
#include <utility>

#include "http/input_value.hpp"
#include "http/nodes.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

using enum Control::Kind;

std::optional<std::string> optional_attribute(const GumboNode& element, const std::string& name) {
  const char* value = attribute_of(element, name.c_str());
  return value ? std::optional<std::string>(value) : std::nullopt;
}

FormTarget target_of(const GumboNode& element, const std::string& prefix) {
  return {optional_attribute(element, prefix + "action"), optional_attribute(element, prefix + "method"),
          optional_attribute(element, prefix + "enctype")};
}

bool is_first_legend(const GumboNode& node) {
  const GumboVector& children = node.parent->v.element.children;
  return is(node, GUMBO_TAG_LEGEND) &&
         std::ranges::none_of(std::span(children.data, node.index_within_parent), [](void* sibling) {
           return is(*static_cast<GumboNode*>(sibling), GUMBO_TAG_LEGEND);
         });
}

bool is_left_out(const GumboNode& control) {
  for (const GumboNode* node = &control; node->parent; node = node->parent) {
    const GumboNode& parent = *node->parent;
    if (is(parent, GUMBO_TAG_DATALIST)) return true;
    if (is(parent, GUMBO_TAG_FIELDSET) && attribute_of(parent, "disabled") && !is_first_legend(*node))
      return true;
  }
  return attribute_of(control, "disabled") != nullptr;
}

bool is_enabled_option(const GumboNode* option) {
  return !attribute_of(*option, "disabled") && !attribute_of(*option->parent, "disabled");
}

Control read_select(const GumboNode& select, const std::string& name) {
  std::vector<const GumboNode*> options = nodes_from(select);
  std::erase_if(options, [](const GumboNode* node) { return !is(*node, GUMBO_TAG_OPTION); });
  std::vector<const GumboNode*> chosen = options;
  std::erase_if(chosen, [](const GumboNode* option) { return !attribute_of(*option, "selected"); });
  if (!attribute_of(select, "multiple")) {
    const bool drops_down = std::strtol(attribute_or(select, "size").c_str(), nullptr, 10) <= 1;
    const auto first = std::ranges::find_if(options, is_enabled_option);
    if (!chosen.empty()) chosen.erase(chosen.begin(), chosen.end() - 1);
    if (chosen.empty() && drops_down && first != options.end()) chosen.push_back(*first);
  }
  Control control{field, name};
  for (const GumboNode* option : chosen) {
    if (is_enabled_option(option))
      control.parts.push_back({name, attribute_or(*option, "value", fold_space(text_of(*option)))});
  }
  return control;
}

std::optional<Part> direction_of(const GumboNode& element) {
  const std::string name = attribute_or(element, "dirname");
  if (name.empty()) return std::nullopt;
  for (const GumboNode* node = &element; node->type == GUMBO_NODE_ELEMENT; node = node->parent) {
    const std::string direction = lower_case(attribute_or(*node, "dir"));
    if (direction == "ltr" || direction == "rtl") return Part{name, direction};
  }
  return Part{name, "ltr"};
}

/// An input's type, with "submit" for a <button> that submits; empty for any other element.
std::string type_of(const GumboNode& element) {
  std::string type = lower_case(attribute_or(element, "type"));
  if (is(element, GUMBO_TAG_INPUT)) return type.empty() ? "text" : type;
  return is(element, GUMBO_TAG_BUTTON) && type != "reset" && type != "button" ? "submit" : "";
}

Control read_button(const GumboNode& element, const std::string& name, const std::string& type) {
  Control control{type == "image" ? image : button, name};
  control.target = target_of(element, "form");
  if (type == "image") {
    const std::string prefix = name.empty() ? "" : name + ".";
    control.parts = {{prefix + "x", "0"}, {prefix + "y", "0"}};
  } else if (!name.empty()) {
    control.parts = {{name, attribute_or(element, "value", is(element, GUMBO_TAG_INPUT) ? "Submit" : "")}};
  }
  return control;
}

std::optional<Control> read_control(const GumboNode& element, const std::string& name,
                                    const std::string& type) {
  if (type == "submit" || type == "image") return read_button(element, name, type);
  if (name.empty()) return std::nullopt;
  if (is(element, GUMBO_TAG_SELECT)) return read_select(element, name);
  if (type == "file") return Control{file, name, {{name, "", "", "application/octet-stream"}}};
  if (type == "checkbox" || type == "radio") {
    return Control{box,
                   name,
                   {{name, attribute_or(element, "value", "on")}},
                   attribute_of(element, "checked") != nullptr};
  }
  const bool is_area = is(element, GUMBO_TAG_TEXTAREA);
  if (!is_area && is_among({"", "reset", "button"}, type)) return std::nullopt;
  return Control{.kind = type == "hidden" ? hidden : field,
                 .name = name,
                 .parts = {{name, is_area ? text_of(element) : input_value(element, type)}},
                 .direction = direction_of(element)};
}

}  // namespace

Form read_form(const GumboNode& form, const std::vector<const GumboNode*>& elements,
               const GumboNode* pressed) {
  std::map<std::string, const GumboNode*> last_checked_radio;
  for (const GumboNode* element : elements) {
    if (type_of(*element) == "radio" && attribute_of(*element, "checked"))
      last_checked_radio[attribute_or(*element, "name")] = element;
  }

  Form read{.target = target_of(form, ""), .accept_charset = optional_attribute(form, "accept-charset")};
  bool awaits_button = true;
  for (const GumboNode* element : elements) {
    const std::string type = type_of(*element);
    std::optional<Control> control = read_control(*element, attribute_or(*element, "name"), type);
    if (!control) continue;
    if (type == "radio") control->is_sent = last_checked_radio[control->name] == element;
    if (control->is_button()) {
      control->is_sent = element == pressed;
      control->is_default = std::exchange(awaits_button, false);
    }
    if (!is_left_out(*element)) read.controls.push_back(std::move(*control));
  }
  return read;
}

}  // namespace runabout
