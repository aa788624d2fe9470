#include "settings/secrets.hpp"

#include <unistd.h>

#include <algorithm>

#include "http/url.hpp"
#include "support/secret_names.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

Field named(std::string_view assignment) {
  const std::size_t sign = std::min(assignment.find('='), assignment.size());
  return {std::string(assignment.substr(0, sign)),
          std::string(assignment.substr(std::min(sign + 1, assignment.size())))};
}

}  // namespace

std::vector<std::string> secrets_in(const Settings& settings) {
  std::vector<std::string> secrets;
  std::ranges::transform(settings.target.state.stores, std::back_inserter(secrets), &Address::password);
  if (const auto url = parse_url(replace_all(settings.target.base_url, "{port}", "1")))
    secrets.push_back(url->password);
  for (const Field& parameter : settings.parameters) {
    if (is_secret_name(parameter.name)) secrets.push_back(parameter.value);
  }
  std::erase(secrets, "");
  return secrets;
}

Fields texts_of(const Source& source) {
  Fields texts;
  for (const Given& given : source) {
    texts.push_back(given.option->name == "param" ? named(given.text) : Field{"", given.text});
  }
  // What is kept out of the file, and looks like a key, is one whatever its name.
  for (const Field& variable : texts_of_environment()) {
    const std::string& value = variable.value;
    const auto uses = [&](const Given& given) {
      return given.text.find("${" + variable.name + '}') != std::string::npos ||
             (!given.origin.starts_with("--") && given.text.find(value) != std::string::npos);
    };
    if (value.find_first_of("/:") == std::string::npos && std::ranges::any_of(source, uses) &&
        is_secret("key", value))
      texts.push_back({variable.name + " key", value});
  }
  return texts;
}

Fields texts_of_environment() {
  Fields texts;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    Field variable = named(*entry);
    const auto& [name, value] = variable;
    // Shells and desktops set names such as PWD and DESKTOP_SESSION, and a key's file is not the key.
    const bool is_file = value.starts_with('/') && (name == "OLDPWD" || ::access(value.c_str(), F_OK) == 0);
    const bool is_desktop = name.find("SESSION") != std::string::npos && is_plain_word(value);
    if (!is_file && !is_desktop) texts.push_back(std::move(variable));
  }
  return texts;
}

}  // namespace runabout
