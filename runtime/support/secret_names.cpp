#include "support/secret_names.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include "support/regex.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

// These also end names that are written as one word, such as "csrfmiddlewaretoken".
const WordList secret_endings{"password",    "passwd",    "passphrase",    "passcode",  "secret",
                              "token",       "apikey",    "accesskey",     "secretkey", "privatekey",
                              "csrf",        "xsrf",      "authorization", "cookie",    "credential",
                              "credentials", "sessionid", "sessid"};
const WordList secret_words{"pass",   "pwd",  "pw",      "pin", "otp",    "totp", "jwt",
                            "bearer", "salt", "session", "sid", "retype", "cvv"};
const WordList kinds_of_key{"api",     "access",     "secret", "private", "auth",         "session",
                            "signing", "encryption", "master", "license", "subscription", "app"};
const WordList weak_words{"key",    "keys",    "code",      "auth",    "sig",   "signature", "nonce",
                          "tokens", "secrets", "passwords", "cookies", "rands", "access",    "refresh"};

/// These follow a secret's name without changing what it is, as in "password_confirmation".
const WordList qualifiers{"confirmation", "confirm", "again",  "repeat",    "new",   "old",   "current",
                          "hash",         "hashed",  "digest", "encrypted", "plain", "raw",   "value",
                          "data",         "string",  "text",   "base",      "last",  "eight", "answer"};

/// "user[newPassword2]" gives "user", "new" and "password".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char previous = ' ';
  for (const unsigned char c : name) {
    if (std::isalpha(c)) {
      if (!std::isalpha(previous) || (std::islower(previous) && std::isupper(c))) words.emplace_back();
      words.back() += static_cast<char>(std::tolower(c));
    }
    previous = c;
  }
  return words;
}

}  // namespace

Hint hint_of(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  while (words.size() > 1 && is_among(qualifiers, words.back())) words.pop_back();
  if (words.empty()) return Hint::none;
  const std::string_view last = words.back();
  const std::string_view before = words.size() > 1 ? words[words.size() - 2] : std::string_view();
  const bool strong =
      is_among(secret_words, last) || (last == "key" && is_among(kinds_of_key, before)) ||
      (last == "id" && before == "session") ||
      std::ranges::any_of(secret_endings, [&](auto ending) { return last.ends_with(ending); });
  if (strong) return Hint::strong;
  return is_among(weak_words, last) ? Hint::weak : Hint::none;
}

bool is_secret_name(std::string_view name) { return hint_of(name) == Hint::strong; }

bool is_made_of_words(std::string_view text) {
  static const std::string word = R"((?:(?:[A-Z]*[a-z]+(?:[A-Z][a-z]{2,}|I[Dd])*|[A-Z]+)\d{0,2}|\d{1,2}))";
  static const Regex words("[_/]*" + word + "(?:[-_./:]+" + word + ")*");
  return text.size() <= 100 && words.matches_all_of(text);
}

}  // namespace runabout
