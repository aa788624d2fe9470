// HTML that is safe by its type: a plain string is always escaped on its way in.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace runabout {

struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
};

/// Fit for an element's content and for an attribute in double quotes.
std::string escape_html(std::string_view text);

/// Fills each `{}` of the pattern with an `Html` or a number as it is, or with text escaped.
template <std::size_t Size, typename... Args>
Html html(const char (&pattern)[Size], const Args&... args) {  // NOLINT(*-c-arrays): admits only literals
  [[maybe_unused]] const auto prepare = []<typename T>(const T& arg) -> std::string {
    if constexpr (std::is_same_v<T, Html>) {
      return arg.markup;
    } else if constexpr (std::is_arithmetic_v<T>) {
      return std::to_string(arg);
    } else {
      return escape_html(arg);
    }
  };
  return {fmt::format(fmt::runtime(pattern), prepare(args)...)};
}

}  // namespace runabout
