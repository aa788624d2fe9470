#include "settings/secrets.hpp"

#include <algorithm>

#include "http/url.hpp"
#include "support/secret_names.hpp"
#include "support/text.hpp"

namespace runabout {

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

}  // namespace runabout
