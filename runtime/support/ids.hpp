// Tells the ids in a text from the words around them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace runabout {

/// Whether it looks like a UUID, a hash or a token, which would be another on each run.
bool looks_random(std::string_view word);

/// The words of the text that do, in order.
std::vector<std::string> generated_words(std::string_view text);

/// With "{}" for each of those and each word that holds a number: "/v1/posts/{}/votes".
std::string without_ids(std::string_view text);

}  // namespace runabout
