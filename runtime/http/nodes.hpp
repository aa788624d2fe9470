// Reading gumbo's tree.
#pragma once

#include <gumbo.h>

#include <string>
#include <string_view>
#include <vector>

namespace runabout {

bool is(const GumboNode& node, GumboTag tag);

/// Null if the element has no such attribute.
const char* attribute_of(const GumboNode& element, const char* name);
std::string attribute_or(const GumboNode& element, const char* name, std::string_view fallback = "");

/// `root` and all under it in document order, leaving out what a <template> holds.
std::vector<const GumboNode*> nodes_from(const GumboNode& root);

/// Leaves out the scripts and styles inside it.
std::string text_of(const GumboNode& element);

}  // namespace runabout
