#include "support/error.hpp"

#include <cerrno>
#include <cstring>

namespace runabout {

Error system_error(std::string_view action) {
  return environment_error("system", "cannot {}: {}", action, std::strerror(errno));
}

Problem Problem::from(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) {
    return {error->blame(), error->code(), error->what()};
  }
  return {Blame::environment, "system", exception.what()};
}

}  // namespace runabout
