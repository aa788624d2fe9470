// What stands where a secret stood: {{SECRET_NAME}}. Inside the braces is the name of an environment
// variable. The curl script has {{FRESH_1}} too, for what it reads from a response.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace runabout {

/// "APP_DB_NAME" for "APP_" and "db.name".
std::string variable_named(std::string_view prefix, std::string_view description);

/// "SECRET_ANA_API_KEY" for "ana api-key".
std::string secret_variable(std::string_view description);

std::string placeholder(std::string_view variable);

struct Piece {
  std::string_view text;  ///< Literal, or the name of a variable.
  bool is_variable = false;

  bool is_secret() const { return is_variable && text.starts_with("SECRET"); }
};

/// A masked text cut at its placeholders. No piece is empty.
std::vector<Piece> pieces_of(std::string_view text);

}  // namespace runabout
