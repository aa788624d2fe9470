#include "http/nodes.hpp"

namespace runabout {

bool is(const GumboNode& node, GumboTag tag) {
  return node.type == GUMBO_NODE_ELEMENT && node.v.element.tag == tag;
}

const char* attribute_of(const GumboNode& element, const char* name) {
  const GumboAttribute* attribute = gumbo_get_attribute(&element.v.element.attributes, name);
  return attribute ? attribute->value : nullptr;
}

std::string attribute_or(const GumboNode& element, const char* name, std::string_view fallback) {
  const char* value = attribute_of(element, name);
  return std::string(value ? value : fallback);
}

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

std::string text_of(const GumboNode& element) {
  std::string text;
  for (const GumboNode* node : nodes_from(element)) {
    const bool is_code = node->parent != &element &&
                         (is(*node->parent, GUMBO_TAG_SCRIPT) || is(*node->parent, GUMBO_TAG_STYLE));
    if ((node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE) && !is_code)
      text += node->v.text.text;
  }
  return text;
}

}  // namespace runabout
