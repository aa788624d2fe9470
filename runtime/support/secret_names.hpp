// Judges from a name alone whether it stands for a secret.
#pragma once

#include <string_view>

namespace runabout {

enum class Hint {
  none,
  weak,  ///< As "key" or "code", which hold a secret only if it looks like one.
  strong,
};

Hint hint_of(std::string_view name);

/// Whether a header, field, column or parameter of that name is likely to hold a secret.
bool is_secret_name(std::string_view name);

/// As "tracker.runName" and "oauth2_provider" are, and ids and keys are not.
bool is_made_of_words(std::string_view text);

}  // namespace runabout
