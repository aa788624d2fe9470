#include "report/mask/names.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string>
#include <vector>

#include "report/mask.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

using Words = std::initializer_list<std::string_view>;

// These also end names that are written as one word, such as "csrfmiddlewaretoken".
const Words secret_endings{"password",      "passwd",    "passphrase", "passcode",    "secret",    "token",
                           "apikey",        "accesskey", "secretkey",  "privatekey",  "csrf",      "xsrf",
                           "authorization", "cookie",    "credential", "credentials", "sessionid", "sessid"};
const Words secret_words{"pass",   "pwd",  "pw",      "pin", "otp",    "totp", "jwt",
                         "bearer", "salt", "session", "sid", "retype", "cvv"};
const Words kinds_of_key{"api",     "access",     "secret", "private", "auth",         "session",
                         "signing", "encryption", "master", "license", "subscription", "app"};
const Words weak_words{"key",    "keys",    "code",      "auth",    "sig",   "signature", "nonce",
                       "tokens", "secrets", "passwords", "cookies", "rands", "access",    "refresh"};

/// These follow a secret's name without changing what it is, as in "password_confirmation".
const Words qualifiers{"confirmation", "confirm", "again",  "repeat",    "new",   "old",   "current",
                       "hash",         "hashed",  "digest", "encrypted", "plain", "raw",   "value",
                       "data",         "string",  "text",   "base",      "last",  "eight", "answer"};

/// What follows "password:" in a complaint, and what stands for no value.
const Words ordinary_values{"",          "true",      "false",    "null",      "nil",     "none",
                            "undefined", "deleted",   "expected", "missing",   "invalid", "required",
                            "expired",   "incorrect", "not",      "no",        "is",      "must",
                            "the",       "0",         "1",        "[filtered]"};

const Words preference_cookies{"lang", "language", "locale", "theme", "tz", "timezone"};

bool is_among(Words words, std::string_view word) { return std::ranges::find(words, word) != words.end(); }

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

bool looks_generated(std::string_view value) {
  const auto has = [&](int (*test)(int)) {
    return std::ranges::any_of(value, [&](unsigned char c) { return test(c) != 0; });
  };
  return value.size() >= 12 && !has(std::isspace) &&
         (has(std::isdigit) || (has(std::isupper) && has(std::islower)));
}

bool is_secret(std::string_view name, std::string_view value) {
  const Hint hint = hint_of(name);
  if (hint != Hint::strong) return hint == Hint::weak && looks_generated(value);
  const bool is_count_or_id =
      value.size() < 4 && parse_integer(value) && lower_case(name).find("pass") == std::string::npos;
  return !is_count_or_id && !is_among(ordinary_values, lower_case(value));
}

bool is_secret_cookie(std::string_view name, std::string_view value) {
  return !is_among(preference_cookies, lower_case(name)) && !is_among(ordinary_values, lower_case(value));
}

}  // namespace runabout
