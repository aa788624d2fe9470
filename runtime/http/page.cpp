#include "http/page.hpp"

#include <algorithm>
#include <csetjmp>
#include <csignal>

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
      form.controls.push_back(
          {Control::Kind::field, name, attribute_or(*option, "value", folded_text(*option).c_str())});
  }
}

void read_input(const GumboNode& input, const std::string& name, bool is_pressed, Form& form) {
  using enum Control::Kind;
  const std::string type =
      lower_case(attribute_or(input, "type", is(input, GUMBO_TAG_BUTTON) ? "submit" : "text"));
  if (type == "submit" || type == "image") {
    const auto add = [&](std::string sent_name, std::string value) {
      form.controls.push_back({button, std::move(sent_name), std::move(value), is_pressed,
                               attribute_or(input, "formaction"), attribute_or(input, "formmethod")});
    };
    if (type == "submit") return add(name, attribute_or(input, "value"));
    for (const char* axis : {"x", "y"}) add(name.empty() ? axis : name + "." + axis, "0");
  } else if (type == "checkbox" || type == "radio") {
    form.controls.push_back(
        {box, name, attribute_or(input, "value", "on"), attribute_of(input, "checked") != nullptr});
  } else if (type != "file" && type != "reset" && type != "button") {
    form.controls.push_back({type == "hidden" ? hidden : field, name, attribute_or(input, "value")});
  }
}

/// Null if gumbo fails one of its own assertions, as it does on some SVG and MathML inside tables. Jumping
/// out of it is safe, since it is plain C and all that it allocates is in the arena.
const GumboNode* parse(const std::string& html, std::pmr::memory_resource& arena) {
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;  // keeping them costs the square of the nesting
  options.userdata = &arena;
  options.allocator = [](void* memory, std::size_t size) {
    return static_cast<std::pmr::memory_resource*>(memory)->allocate(size);
  };
  options.deallocator = [](void*, void*) {};

  static sigjmp_buf rescue;
  struct sigaction jump{};
  struct sigaction usual{};
  jump.sa_handler = [](int) { siglongjmp(rescue, 1); };
  ::sigaction(SIGABRT, &jump, &usual);
  const GumboNode* volatile root = nullptr;
  if (sigsetjmp(rescue, 1) == 0) root = gumbo_parse_with_options(&options, html.data(), html.size())->root;
  ::sigaction(SIGABRT, &usual, nullptr);
  return root;
}

/// Renames <svg> and <math>, in place, to tags that mean nothing to the parser.
void defuse_foreign_elements(std::string& html) {
  const std::string lowered = lower_case(html);
  for (const std::string_view tag : {"<svg", "</svg", "<math", "</math"}) {
    for (auto at = lowered.find(tag); at != std::string::npos; at = lowered.find(tag, at + 1))
      html[at + tag.size() - 1] = '_';
  }
}

}  // namespace

Page::Page(std::string html) : html_(std::move(html)) {
  if (html_.size() > max_page_bytes) {
    throw input_error("too_large", "the page is larger than the limit of {} MiB for reading HTML",
                      max_page_bytes >> 20);
  }
  const Node* root = parse(html_, arena_);
  if (!root) defuse_foreign_elements(html_);
  if (!root) root = parse(html_, arena_);
  if (!root)
    throw input_error("bad_page", "the HTML parser gave up on the page; read it with body() instead");
  for (const Node* node : nodes_from(*root)) {
    if (node->type == GUMBO_NODE_ELEMENT) elements_.push_back(node);
    if (is(*node, GUMBO_TAG_FORM)) forms_.push_back(node);
  }
}

std::string Page::visible_text() const {
  std::string text;
  for (const Node* node : nodes_from(*elements_.front())) {
    if (node->type != GUMBO_NODE_TEXT) continue;
    const Node& parent = *node->parent;
    if (!is(parent, GUMBO_TAG_SCRIPT) && !is(parent, GUMBO_TAG_STYLE) && !is(parent, GUMBO_TAG_NOSCRIPT))
      text.append(node->v.text.text) += ' ';
  }
  return text;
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
  std::vector<Form> read;
  for (const Node* element : elements_) {
    const Node* owner = wanted.matches(*element) ? owner_of(*element) : nullptr;
    if (!owner || std::ranges::find(owners, owner) != owners.end()) continue;
    owners.push_back(owner);
    read.push_back(read_form(*owner, element));
  }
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

Form Page::read_form(const Node& form, const Node* pressed) const {
  Form read{.method = attribute_or(form, "method"),
            .action = attribute_or(form, "action"),
            .multipart = equal_ignoring_case(attribute_or(form, "enctype"), "multipart/form-data")};
  for (const Node* element : elements_) {
    if (is(*element, GUMBO_TAG_BASE) && read.base.empty()) read.base = attribute_or(*element, "href");
    const std::string name = attribute_or(*element, "name");
    if ((name.empty() && element != pressed) || owner_of(*element) != &form || is_disabled(*element))
      continue;
    if (is(*element, GUMBO_TAG_INPUT) || is(*element, GUMBO_TAG_BUTTON))
      read_input(*element, name, element == pressed, read);
    if (is(*element, GUMBO_TAG_SELECT)) read_select(*element, name, read);
    if (is(*element, GUMBO_TAG_TEXTAREA)) {
      read.controls.push_back({Control::Kind::field, name, replace_all(raw_text(*element), "\n", "\r\n")});
    }
  }
  return read;
}

}  // namespace runabout
