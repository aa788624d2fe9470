#include "report/curl/command.hpp"

#include <fmt/core.h>

#include "report/mask/placeholder.hpp"
#include "support/shell_line.hpp"

namespace runabout {

ScriptCommand for_script(const CommandRun& command) {
  ScriptCommand script;
  const auto add_value = [&](const std::string& text) {
    return script.values.emplace_back(fmt::format("value{}", script.values.size() + 1), text).name;
  };
  const std::string line = with_assignments(
      command.assignments, fill_marks(command.line, {value_mark}, [&](std::size_t, const std::string& quote) {
        const std::size_t next = script.values.size();
        return next < command.values.size() ? variable_within(quote, add_value(command.values[next]))
                                            : value_mark;
      }));

  std::vector<std::string> marks;
  for (const std::string& name : command.placeholders) {
    marks.push_back('{' + name + '}');
    script.settings.push_back(variable_named("APP_", name));
  }
  for (const Piece& piece : pieces_of(line)) {
    if (piece.is_variable) marks.push_back(placeholder(piece.text));
  }
  script.line = fill_marks(line, marks, [&](std::size_t index, const std::string& quote) {
    return variable_within(quote,
                           index < script.settings.size() ? script.settings[index] : add_value(marks[index]));
  });
  return script;
}

}  // namespace runabout
