// A SQLite file is claimed by a lock on a file in its sidecar folder.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "database/errors.hpp"
#include "database/sqlite/connection.hpp"
#include "database/sqlite/sidecar.hpp"

namespace runabout {
namespace {

namespace fs = std::filesystem;

class SqliteClaim final : public Claim {
 public:
  explicit SqliteClaim(DatabaseAddress address)
      : address_(std::move(address)), sidecar_(sidecar_of(address_.database)) {
    while (!lock()) {
    }
  }

  ~SqliteClaim() override {
    ::unlink(lock_file().c_str());
    remove_sidecar_if_empty(sidecar_);
  }

  DatabaseAddress clone(int index) override {
    const Path folder = sidecar_ / fmt::format("job-{}", index);
    fs::remove_all(folder);
    fs::create_directory(folder);
    DatabaseAddress copy = address_;
    copy.database = folder / Path(address_.database).filename();
    // Without a file to copy, each app makes its own.
    if (fs::exists(address_.database)) {
      SqliteConnection source(address_, clone_lock_timeout);
      explaining_failure(source, "clone", [&] { source.copy_to(copy.database); });
    }
    return copy;
  }

  void drop_clones() override {
    for (const Path& folder : sidecar_entries(sidecar_, "job-")) fs::remove_all(folder);
  }

 private:
  Path lock_file() const { return sidecar_ / "lock"; }

  /// False if a run that was just ending removed the file, so that a lock on it would keep nobody out.
  bool lock() {
    make_sidecar(sidecar_);
    lock_ = Descriptor(::open(lock_file().c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (!lock_ && errno == ENOENT && !fs::is_symlink(sidecar_) && !fs::is_symlink(lock_file())) return false;
    struct stat status{};
    if (!lock_ || ::flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 || ::fstat(lock_.get(), &status) != 0) {
      throw errno == EWOULDBLOCK ? in_use(address_) : system_error("lock " + lock_file().string());
    }
    return status.st_nlink > 0;
  }

  DatabaseAddress address_;
  Path sidecar_;
  Descriptor lock_;
};

}  // namespace

extern const Driver sqlite_driver =
    make_driver<SqliteConnection, SqliteClaim>(Engine::sqlite, {"sqlite", "sqlite3"});

}  // namespace runabout
