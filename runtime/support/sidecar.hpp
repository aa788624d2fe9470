// The folder beside a SQLite file or a restored directory, NAME.runabout, that holds its lock, snapshots and
// clones.
#pragma once

#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"

namespace runabout {

/// For a path whose links are resolved.
Path sidecar_beside(Path original);

/// The same for every spelling of the path. Neither need exist.
Path sidecar_of(const Path& original);

/// Only this user can enter it.
void make_sidecar(const Path& sidecar);

void remove_sidecar_if_empty(const Path& sidecar);

/// What it holds whose name starts with `prefix`.
std::vector<Path> sidecar_entries(const Path& sidecar, std::string_view prefix);

/// Keeps other runs out until it is destroyed or the process dies.
class SidecarLock {
 public:
  /// Throws `in_use` if another run holds it.
  SidecarLock(Path sidecar, const Error& in_use);
  SidecarLock(const SidecarLock&) = delete;
  SidecarLock& operator=(const SidecarLock&) = delete;
  ~SidecarLock();

 private:
  bool lock(const Error& in_use);

  Path file_;
  Descriptor descriptor_;
};

}  // namespace runabout
