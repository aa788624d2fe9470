#include "http/page.hpp"

#include <algorithm>

#include "http/selector.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

bool is(const GumboNode& node, GumboTag tag) {
  return node.type == GUMBO_NODE_ELEMENT && node.v.element.tag == tag;
}

std::string attribute_or(const GumboNode& element, const char* name, const char* fallback = "") {
  const char* value = attribute_of(element, name);
  return value ? value : fallback;
}

/// `root` and all under it in document order, leaving out what a <template> holds.
std::vector<const GumboNode*> nodes_from(const GumboNode& root) {
  std::vector<const GumboNode*> nodes;
  for (std::vector pending{&root}; !pending.empty();) {
    const GumboNode* node = nodes.emplace_back(pending.back());
    pending.pop_back();
    if (node->type != GUMBO_NODE_ELEMENT) continue;
    const GumboVector& children = node->v.element.children;
    for (unsigned i = children.length; i > 0; --i)
      pending.push_back(static_cast<GumboNode*>(children.data[i - 1]));
  }
  return nodes;
}

std::string raw_text(const GumboNode& element) {
  std::string text;
  for (const GumboNode* node : nodes_from(element)) {
    const bool is_code = node->parent != &element &&
                         (is(*node->parent, GUMBO_TAG_SCRIPT) || is(*node->parent, GUMBO_TAG_STYLE));
    if ((node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE) && !is_code)
      text += node->v.text.text;
  }
  return text;
}

std::string folded_text(const GumboNode& element) { return fold_space(raw_text(element)); }

bool is_disabled(const GumboNode& control) {
  for (const GumboNode* node = control.parent; node; node = node->parent) {
    if ((is(*node, GUMBO_TAG_FIELDSET) || is(*node, GUMBO_TAG_OPTGROUP)) && attribute_of(*node, "disabled"))
      return true;
  }
  return attribute_of(control, "disabled") != nullptr;
}

void read_select(const GumboNode& select, const std::string& name, Form& form) {
  std::vector<const GumboNode*> options = nodes_from(select);
  std::erase_if(options, [](const GumboNode* node) { return !is(*node, GUMBO_TAG_OPTION); });
  std::vector<const GumboNode*> chosen = options;
  std::erase_if(chosen, [](const GumboNode* option) { return !attribute_of(*option, "selected"); });
  if (!attribute_of(select, "multiple")) {
    const auto first =
        std::ranges::find_if(options, [](const GumboNode* option) { return !is_disabled(*option); });
    if (!chosen.empty()) chosen.erase(chosen.begin(), chosen.end() - 1);
    if (chosen.empty() && first != options.end()) chosen.push_back(*first);
  }
  for (const GumboNode* option : chosen) {
    if (!is_disabled(*option))
      form.fields.push_back({name, attribute_or(*option, "value", folded_text(*option).c_str())});
  }
}

void read_input(const GumboNode& input, const std::string& name, Form& form) {
  const std::string type = is(input, GUMBO_TAG_BUTTON) ? "submit" : lower_case(attribute_or(input, "type"));
  if (type == "checkbox" || type == "radio") {
    const Field field{name, attribute_or(input, "value", "on")};
    const auto earlier = std::ranges::find(form.fields, name, &Field::name);
    if (earlier != form.fields.end() &&
        std::ranges::find(form.options, name, &Field::name) == form.options.end()) {
      form.twins.push_back(*earlier);
    }
    form.options.push_back(field);
    if (attribute_of(input, "checked")) form.fields.push_back(field);
  } else if (type == "submit" || type == "image") {
    form.options.push_back({name, attribute_or(input, "value")});
  } else if (type != "file" && type != "reset" && type != "button") {
    form.fields.push_back({name, attribute_or(input, "value")});
  }
}

}  // namespace

Page::Page(std::string html) : html_(std::move(html)) {
  if (html_.size() > max_page_bytes) {
    throw input_error("too_large", "the page is larger than the limit of {} MiB for reading HTML",
                      max_page_bytes >> 20);
  }
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;  // keeping them costs the square of the nesting
  options.userdata = &arena_;
  options.allocator = [](void* arena, std::size_t size) {
    return static_cast<std::pmr::memory_resource*>(arena)->allocate(size);
  };
  options.deallocator = [](void*, void*) {};
  for (const Node* node : nodes_from(*gumbo_parse_with_options(&options, html_.data(), html_.size())->root)) {
    if (node->type == GUMBO_NODE_ELEMENT) elements_.push_back(node);
    if (is(*node, GUMBO_TAG_FORM)) forms_.push_back(node);
  }
}

std::vector<std::string> Page::select(std::string_view selector, const std::string& attribute) const {
  const Selector wanted(selector);
  std::vector<std::string> found;
  for (const Node* element : elements_) {
    if (!wanted.matches(*element)) continue;
    if (attribute.empty()) {
      found.push_back(folded_text(*element));
    } else if (const char* value = attribute_of(*element, attribute.c_str())) {
      found.emplace_back(value);
    }
  }
  return found;
}

std::vector<Form> Page::forms(std::string_view selector) const {
  const Selector wanted(selector);
  std::vector<const Node*> owners;
  for (const Node* element : elements_) {
    const Node* owner = wanted.matches(*element) ? owner_of(*element) : nullptr;
    if (owner && std::ranges::find(owners, owner) == owners.end()) owners.push_back(owner);
  }
  std::vector<Form> read(owners.size());
  std::ranges::transform(owners, read.begin(), [&](const Node* form) { return read_form(*form); });
  return read;
}

const Page::Node* Page::owner_of(const Node& element) const {
  if (const char* id = attribute_of(element, "form")) {
    const auto named =
        std::ranges::find(forms_, id, [](const Node* form) { return attribute_or(*form, "id"); });
    return named == forms_.end() ? nullptr : *named;
  }
  for (const Node* node = &element; node; node = node->parent) {
    if (is(*node, GUMBO_TAG_FORM)) return node;
  }
  // In <table><form>, the form is left empty, yet owns the controls up to its end tag.
  const auto start_of = [](const Node* node) { return node->v.element.start_pos.offset; };
  const auto after = std::ranges::lower_bound(forms_, start_of(&element), {}, start_of);
  if (after == forms_.begin()) return nullptr;
  const auto before = after - 1;
  const std::string between =
      lower_case(html_.substr(start_of(*before), start_of(&element) - start_of(*before)));
  return between.find("</form") == std::string::npos ? *before : nullptr;
}

Form Page::read_form(const Node& form) const {
  Form read{.method = equal_ignoring_case(attribute_or(form, "method"), "post") ? "POST" : "GET",
            .action = attribute_or(form, "action"),
            .multipart = equal_ignoring_case(attribute_or(form, "enctype"), "multipart/form-data")};
  for (const Node* control : elements_) {
    const std::string name = attribute_or(*control, "name");
    if (name.empty() || owner_of(*control) != &form || is_disabled(*control)) continue;
    if (is(*control, GUMBO_TAG_INPUT) || is(*control, GUMBO_TAG_BUTTON)) read_input(*control, name, read);
    if (is(*control, GUMBO_TAG_SELECT)) read_select(*control, name, read);
    if (is(*control, GUMBO_TAG_TEXTAREA))
      read.fields.push_back({name, replace_all(raw_text(*control), "\n", "\r\n")});
  }
  return read;
}

}  // namespace runabout
