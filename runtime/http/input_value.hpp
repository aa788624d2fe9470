// What an <input> holds when its page has loaded: the HTML standard's "value sanitization".
#pragma once

#include <gumbo.h>

#include <string>

namespace runabout {

/// `type` is in lower case.
std::string input_value(const GumboNode& input, const std::string& type);

}  // namespace runabout
