// What can be wrong with a snapshot, in any kind of store. `snapshot` follows "the snapshot".
#pragma once

#include <cstdint>

#include "support/error.hpp"

namespace runabout {

inline Error snapshot_gone(std::string_view snapshot) {
  return environment_error("reset_failed",
                           "the snapshot {} has disappeared; nothing may delete it during a run", snapshot);
}

class DamagedSnapshot : public Error {
 public:
  explicit DamagedSnapshot(std::string_view snapshot)
      : Error(Blame::environment, "reset_failed",
              fmt::format("the snapshot {} is damaged; `runabout restore --discard` keeps the data as it is",
                          snapshot)) {}
};

inline void check_snapshot_format(std::string_view snapshot, std::int64_t format, std::int64_t newest) {
  if (format <= newest) return;
  throw environment_error(
      "newer_snapshot",
      "the snapshot {} has format {}, and this runabout reads up to {}. Restore it with the version "
      "that took it",
      snapshot, format, newest);
}

}  // namespace runabout
