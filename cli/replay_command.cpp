#include "replay_command.hpp"

#include "report/curl/shell.hpp"
#include "report/mask.hpp"

namespace runabout {
namespace {

std::string quoted_without_secrets(const std::string& word, const std::vector<std::string>& secrets) {
  const std::string hidden = masked(word, secrets);
  if (hidden == word) return literal_word(word);
  std::string quoted;
  std::string_view rest = hidden;
  for (auto start = rest.find("{{SECRET"); start != std::string_view::npos; start = rest.find("{{SECRET")) {
    const auto end = rest.find("}}", start);
    if (end == std::string_view::npos) break;
    quoted += fmt::format(R"({}"${{{}:?}}")", start > 0 ? literal_word(rest.substr(0, start)) : "",
                          rest.substr(start + 2, end - start - 2));
    rest.remove_prefix(end + 2);
  }
  return rest.empty() ? quoted : quoted + literal_word(rest);
}

}  // namespace

std::string flags_for_replay(const Invocation& invocation, const std::vector<std::string>& secrets) {
  std::string flags = invocation.config ? " --config " + literal_word(invocation.config->native()) : "";
  for (const Given& given : invocation.flags) {
    if ((given.option->group & (plugin_group | target_group | data_group)) == 0) continue;
    flags += " " + given.origin;
    if (given.option->shape != Shape::toggle) {
      flags += " " + quoted_without_secrets(given.text, secrets);
    } else if (given.text == "false") {
      flags += "=false";
    }
  }
  return flags;
}

}  // namespace runabout
