// Judges from a name and its value whether the value is a secret.
#pragma once

#include <string_view>

namespace runabout {

enum class Hint {
  none,
  weak,  ///< As "key" or "code", which hold a secret only if it looks like one.
  strong,
};

Hint hint_of(std::string_view name);

bool is_secret(std::string_view name, std::string_view value);

/// Every cookie is, but for a few that hold preferences.
bool is_secret_cookie(std::string_view name, std::string_view value);

/// Long, without spaces and more than a word, as generated keys are.
bool looks_generated(std::string_view value);

}  // namespace runabout
