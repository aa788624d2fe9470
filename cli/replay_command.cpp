#include "replay_command.hpp"

#include "report/curl/shell.hpp"
#include "report/mask/secrets.hpp"

namespace runabout {

std::string flags_for_replay(const Invocation& invocation, const std::vector<std::string>& secrets) {
  Secrets met(secrets);
  std::string flags = invocation.config ? " --config " + literal_word(invocation.config->native()) : "";
  for (const Given& given : invocation.flags) {
    if ((given.option->group & (plugin_group | target_group | data_group)) == 0) continue;
    flags += " " + given.origin;
    if (given.option->shape != Shape::toggle) {
      flags += " " + word_requiring_secrets(met.mask(given.text, {}));
    } else if (given.text == "false") {
      flags += "=false";
    }
  }
  return flags;
}

}  // namespace runabout
