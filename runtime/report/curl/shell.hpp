// Words for bash, made from any bytes.
#pragma once

#include <string>
#include <string_view>

namespace runabout {

/// One word that holds the bytes as they are, and is safe to show in a terminal. It cannot hold NUL.
std::string literal_word(std::string_view bytes);

/// One word in which each placeholder reads its variable, through the script's function `encoder` if one is
/// named.
std::string word_with_secrets(std::string_view masked, std::string_view encoder = "");

/// The same for showing, in which the placeholders of secrets stay as they are.
std::string word_with_fresh_values(std::string_view masked);

/// One word for any shell, which refuses to go on unless the variables of its secrets are set.
std::string word_requiring_secrets(std::string_view masked);

/// A command that prints what `word_with_secrets` holds, for bytes that are too many for a program's argument
/// or hold NUL.
std::string print_with_secrets(std::string_view masked, std::string_view encoder = "");

}  // namespace runabout
