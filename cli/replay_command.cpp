#include "replay_command.hpp"

#include "report/curl/shell.hpp"

namespace runabout {
namespace {

std::string flags_for_replay(const Invocation& invocation, Secrets& secrets) {
  std::string flags = invocation.config ? " --config " + literal_word(invocation.config->native()) : "";
  for (const Given& given : invocation.flags) {
    if ((given.option->group & (plugin_group | target_group | data_group)) == 0) continue;
    flags += " " + given.origin;
    if (given.option->shape != Shape::toggle) {
      flags += " " + word_requiring_secrets(secrets.mask(given.text, {Voice::user}));
    } else if (given.text == "false") {
      flags += "=false";
    }
  }
  return flags;
}

}  // namespace

void add_replay_flags(RunResult& run, const Invocation& invocation, Secrets& secrets) {
  for (ReportedFailure& reported : run.failures) {
    for (std::string* command : {&reported.replay_command, &reported.full_replay_command}) {
      if (!command->empty()) *command += flags_for_replay(invocation, secrets);
    }
  }
}

}  // namespace runabout
