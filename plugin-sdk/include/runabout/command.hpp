// Describing shell commands, such as a queue worker or a cron job.
#pragma once

#include <runabout/response.hpp>

namespace runabout::inline sdk {

/// A line for `sh`, which may hold the placeholders of `--app`. Each `{}` stands for one value, which stays
/// text whatever it holds: `{"python3 worker.py {db} --id {}", id}`. With no values, `{}` is left alone.
class Command {
 public:
  Command(const char* line) : line_(line) {}
  Command(std::string line) : line_(std::move(line)) {}
  template <typename... Items>
  Command(std::string line, const Value& first, const Items&... rest)
      : line_(std::move(line)), values_({first, Value(rest)...}) {}

  /// For values whose number is not known until run time.
  static Command with_values(std::string line, const std::vector<Value>& values) {
    Command command(std::move(line));
    command.values_ = values;
    return command;
  }

  /// It only reads or prepares, so it need not change anything for the step to have an effect.
  Command& preparatory() {
    flags_ |= RUNABOUT_PREPARATORY;
    return *this;
  }

  runabout_command lend(Place place) const {
    return {sizeof(runabout_command), flags_, detail::lend(place), detail::lend(line_), values_.lend()};
  }

 private:
  std::string line_;
  Values values_;
  std::uint32_t flags_ = 0;
};

struct CommandRace {
  Response request;
  std::string output;  ///< Of the competitor.
};

}  // namespace runabout::inline sdk
