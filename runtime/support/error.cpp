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
  if (dynamic_cast<const std::bad_alloc*>(&exception)) {
    return {
        Blame::environment, "system",
        "out of memory. A response or a report within its limit takes many times its size once it is read as "
        "JSON; allow more memory, or ask the app for less"};
  }
  return {Blame::environment, "system", exception.what()};
}

}  // namespace runabout
