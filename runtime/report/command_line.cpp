#include "report/command_line.hpp"

#include <fmt/core.h>

#include "support/regex.hpp"
#include "support/shell_line.hpp"

namespace runabout {

std::string shown_line(const CommandRun& command) {
  std::size_t next = 0;
  return fill_marks(command.line, {value_mark}, [&](std::size_t, const std::string& open_quote) {
    return next < command.values.size() ? literal_within(open_quote, command.values[next++]) : value_mark;
  });
}

std::string ending_of(const CommandRun& command) {
  return command.status ? fmt::format("exit {}", *command.status) : "stopped";
}

std::vector<std::string> value_names(const CommandRun& command) {
  static const Regex last_word(R"((\w[\w-]*)[\s=:'"]*$)");
  std::vector<std::string> names = around_values(command.line);
  names.resize(command.values.size());
  for (std::string& name : names) name = std::string(last_word.find(name)[1]);
  return names;
}

}  // namespace runabout
