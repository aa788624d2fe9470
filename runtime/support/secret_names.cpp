#include "support/secret_names.hpp"

#include <cctype>

#include "support/percent.hpp"
#include "support/regex.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// These also end names that are written as one word, such as "csrfmiddlewaretoken".
const std::string endings =
    "password|passwd|passphrase|passcode|secret|token|csrf|xsrf|authorization|cookie|credentials?|sess(?:ion)"
    "?_?id|"
    "(?:api|access|secret|private|auth|session|signing|encryption|master|license|subscription|app)_?key|"
    "(?:backup|recovery|scratch)_?codes?";
const std::string strong =
    "(?:" + endings + "|_(?:pass|pwd?|pin|t?otp|jwt|bearer|salt|session|sid|retype|cvv))";
const std::string vague = "key|code|auth|sig|signature|nonce|rands|access|refresh";

/// These follow a secret's name without changing what it is, as in "password_confirmation".
const std::string qualifiers =
    "(?:_(?:confirm(?:ation)?|again|repeat|new|old|current|hash(?:ed)?|digest|enc(?:rypted)?|ciphertext|"
    "plain|raw|"
    "value|data|string|text|base|b|hex|pem|last|eight|answer|sha|md|[bs]?crypt|argon|pbkdf))*";

/// "user[newPassword2]" gives "_user_new_password".
std::string words_of(std::string_view name) {
  std::string words;
  unsigned char previous = ' ';
  for (const unsigned char c : name.substr(name.size() - std::min<std::size_t>(name.size(), 200))) {
    if (std::isalpha(c)) {
      if (!std::isalpha(previous) || (std::islower(previous) && std::isupper(c))) words += '_';
      words += static_cast<char>(std::tolower(c));
    }
    previous = c;
  }
  return words;
}

/// Long and more than words, but no date or time.
bool looks_like_a_key(std::string_view value) {
  static const Regex key(R"([\w+/=.~:$%|!#*^-]{12,})");
  static const Regex time(R"(\d{4}-\d\d-\d\d(?:T.*)?|\d{0,13})");
  return key.matches_all_of(value) && !is_made_of_words(value) && !time.matches_all_of(value);
}

}  // namespace

bool is_secret_name(std::string_view name) {
  static const Regex pattern(strong + qualifiers + '$');
  return pattern.occurs_in(words_of(name));
}

bool may_name_a_secret(std::string_view name) {
  static const Regex pattern(strong + "s?(?:_|$)|_(?:" + vague + ")s?" + qualifiers + '$');
  const std::string words = words_of(name);
  return pattern.occurs_in(words) && (!words.ends_with("_id") || is_secret_name(name));
}

std::string telling_words() {
  return "(?i:" + replace_all(replace_all(strong, "|_(", "|("), "_?", "[_-]?") + '|' + vague + ')';
}

bool is_secret(std::string_view name, std::string_view value) {
  // What stands for no value or for one that is filled in later, and what follows "password:" in a complaint.
  static const Regex ordinary(
      R"(\$[A-Z_\d]{1,40}|\$\{\w{1,40}(?::\?)?\}|\$\(.{0,80}|\{(?:db|dir|port)[\w.:-]{0,40}\}|[01?]?|\*+|)"
      R"(\{\}|(?i:true|false|yes|no|on|off|null|nil|none|undefined|deleted|expected|missing|invalid|required|)"
      R"(expired|incorrect|not|is|must|the|to|or|and|\[filtered\]|\[redacted\]))");
  if (!is_secret_name(name)) return looks_like_a_key(value) && may_name_a_secret(name);
  // A count, an id, or the letter of an HTML accesskey.
  const bool is_too_slight =
      value.size() < (parse_integer(value) ? 4 : 2) && lower_case(name).find("pass") == std::string::npos;
  return !is_too_slight && !ordinary.matches_all_of(value);
}

std::string secret_name_of(std::string_view table, const std::vector<std::string>& columns, const Row& row,
                           std::size_t index) {
  static const Regex naming(R"((?i)(?:name|key|setting)$)");
  static const Regex holding(R"((?i)(?:value|data|payload|hash|digest|ciphertext)$)");
  const std::string& column = columns[index];
  const std::string text = plain_text(row[index]);
  if (is_secret(column, text)) return column;
  const bool holds = holding.occurs_in(column);
  for (std::size_t i = 0; holds && i < columns.size(); ++i) {
    if (naming.occurs_in(columns[i]) && is_secret(plain_text(row[i]), text)) return plain_text(row[i]);
  }
  if (!row[index].as<std::string>() && !row[index].as<Blob>()) return {};
  if (table.ends_with('s')) table.remove_suffix(1);
  const bool refers = words_of(column).ends_with("_id") && lower_case(column) != "id";
  const bool is_told =
      holds ? is_secret(table, text) : !refers && may_name_a_secret(table) && looks_like_a_key(text);
  return is_told ? std::string(table) + ' ' + column : "";
}

std::string sealed(std::string_view name, std::string_view value) {
  return "{{SEALED:" + percent_encode(name) + ':' + percent_encode(value) + "}}";
}

std::string display_cell(std::string_view table, const std::vector<std::string>& columns, const Row& row,
                         std::size_t index) {
  const std::string name = secret_name_of(table, columns, row, index);
  return name.empty() ? display(row[index]) : '"' + sealed(name, plain_text(row[index])) + '"';
}

bool is_made_of_words(std::string_view text) {
  static const std::string word =
      R"((?:(?:[A-Z]*[a-z]+(?:[A-Z][a-z]{2,}|I[Ddns]|O[fn]|To|At|By)*|[A-Z]+)\d{0,2}|\d{1,2}))";
  static const Regex words("[-_./]*" + word + "(?:[-_./:]+" + word + ")*");
  return text.size() <= 100 && words.matches_all_of(text);
}

bool is_plain_word(std::string_view text) {
  static const Regex word("[A-Za-z][a-z]{0,9}|[A-Z]{1,10}");
  return word.matches_all_of(text);
}

}  // namespace runabout
