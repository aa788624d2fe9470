// Judges from a name, and from the value under it, whether that is a secret.
#pragma once

#include <string>
#include <string_view>

#include "support/rows.hpp"

namespace runabout {

/// Whether a header, field, column or parameter of that name is likely to hold a secret.
bool is_secret_name(std::string_view name);

/// Also true for a vaguer name, such as "key" or "code", which holds a secret only if it looks like one.
bool may_name_a_secret(std::string_view name);

/// A regular expression that occurs in every such name, to find them in a text.
std::string telling_words();

bool is_secret(std::string_view name, std::string_view value);

/// The name that gives away the cell at `index`: its column's, its table's or its setting's. Empty if none
/// does.
std::string secret_name_of(std::string_view table, const std::vector<std::string>& columns, const Row& row,
                           std::size_t index);

/// {{SEALED:name:value}}, which masking turns into a placeholder wherever it stands.
std::string sealed(std::string_view name, std::string_view value);

/// That cell for a message. A secret is sealed: once worded, nothing would tell it from the words around it.
std::string display_cell(std::string_view table, const std::vector<std::string>& columns, const Row& row,
                         std::size_t index);

/// As "tracker.runName" and "oauth2_provider" are, and ids and keys are not.
bool is_made_of_words(std::string_view text);

/// One short word, which may well turn up in ordinary text.
bool is_plain_word(std::string_view text);

}  // namespace runabout
