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

/// A command that prints the same, for bytes that are too many for a program's argument or hold NUL.
std::string print_with_secrets(std::string_view masked, std::string_view encoder = "");

}  // namespace runabout
