#include "database/sqlite/sidecar.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "support/error.hpp"

namespace runabout {

namespace fs = std::filesystem;

Path sidecar_of(const Path& database) { return fs::weakly_canonical(fs::absolute(database)) += ".runabout"; }

void make_sidecar(const Path& sidecar) {
  if (::mkdir(sidecar.c_str(), 0700) == 0 || errno == EEXIST) return;
  throw system_error(fmt::format("make {} for the database's snapshots", sidecar.string()));
}

void remove_sidecar_if_empty(const Path& sidecar) { ::rmdir(sidecar.c_str()); }

std::vector<Path> sidecar_entries(const Path& sidecar, std::string_view prefix) {
  std::vector<Path> entries;
  if (!fs::exists(sidecar)) return entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(sidecar)) {
    if (entry.path().filename().string().starts_with(prefix)) entries.push_back(entry.path());
  }
  return entries;
}

}  // namespace runabout
