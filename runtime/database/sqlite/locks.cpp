#include "database/sqlite/locks.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <map>
#include <mutex>
#include <optional>

#include "database/sqlite/connection.hpp"

namespace runabout {
namespace {

// From SQLite's descriptions of its file formats.
constexpr off_t wal_write_lock = 120;
constexpr off_t reserved_lock = 0x40000001;
constexpr off_t shared_locks = 0x40000002;

/// Never closed: closing any descriptor of a file drops every lock that SQLite holds on it in this process.
int lasting_descriptor(const Path& file) {
  static std::mutex mutex;
  static std::map<std::pair<dev_t, ino_t>, int> descriptors;
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) return -1;
  const std::scoped_lock guard(mutex);
  const auto [entry, is_new] = descriptors.try_emplace({status.st_dev, status.st_ino});
  if (is_new) entry->second = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  return entry->second;
}

std::optional<pid_t> holder(const Path& file, off_t byte) {
  struct flock lock{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  // Unlike F_GETLK, this also sees the locks of our own process.
  if (::fcntl(lasting_descriptor(file), F_OFD_GETLK, &lock) != 0 || lock.l_type == F_UNLCK)
    return std::nullopt;
  return lock.l_pid;
}

std::optional<pid_t> writer(const Path& database) {
  const auto process = holder(database.string() + "-shm", wal_write_lock);
  return process ? process : holder(database, reserved_lock);
}

}  // namespace

bool is_being_written(const Path& database) { return writer(database).has_value(); }

std::string SqliteConnection::blockers() {
  if (const auto process = writer(path())) return fmt::format("process {}, in a write transaction", *process);
  if (const auto process = holder(path(), shared_locks)) {
    return fmt::format("process {}, which has the file open for reading", *process);
  }
  return "another connection, which has since let go";
}

}  // namespace runabout
