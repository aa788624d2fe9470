// Errors that end a command. A trail that fails is a result, not an error.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace runabout {

/// Where the fix lies. The values are the exit codes.
enum class Blame {
  input = 2,        ///< The command, configuration, plugin, journey or trail file.
  environment = 3,  ///< The app, a database or the machine.
};

/// The message names the cause and the fix; `code` is the stable name in the JSON report.
class Error : public std::runtime_error {
 public:
  Error(Blame blame, std::string code, const std::string& message)
      : std::runtime_error(message), blame_(blame), code_(std::move(code)) {}

  Blame blame() const { return blame_; }
  const std::string& code() const { return code_; }

 private:
  Blame blame_;
  std::string code_;
};

template <typename... Args>
Error input_error(const char* code, fmt::format_string<Args...> format, Args&&... args) {
  return {Blame::input, code, fmt::format(format, std::forward<Args>(args)...)};
}

template <typename... Args>
Error environment_error(const char* code, fmt::format_string<Args...> format, Args&&... args) {
  return {Blame::environment, code, fmt::format(format, std::forward<Args>(args)...)};
}

/// An environment error for a system call that has just set `errno`: "cannot ACTION: REASON".
Error system_error(std::string_view action);

/// An `Error` as a value, for results and messages.
struct Problem {
  Blame blame = Blame::input;
  std::string code;
  std::string message;

  /// An exception that is no `Error` is blamed on the environment.
  static Problem from(const std::exception& exception);
  [[noreturn]] void raise() const { throw Error(blame, code, message); }
};

}  // namespace runabout
