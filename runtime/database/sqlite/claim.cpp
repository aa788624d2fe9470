// A SQLite file is claimed by a lock on a file in its sidecar folder.
#include "database/errors.hpp"
#include "database/sqlite/connection.hpp"
#include "support/sidecar.hpp"

namespace runabout {
namespace {

namespace fs = std::filesystem;

class SqliteClaim final : public Claim {
 public:
  explicit SqliteClaim(DatabaseAddress address)
      : address_(std::move(address)),
        sidecar_(sidecar_of(address_.database)),
        lock_(sidecar_, in_use(address_)) {}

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
  DatabaseAddress address_;
  Path sidecar_;
  SidecarLock lock_;
};

}  // namespace

extern const Driver sqlite_driver =
    make_driver<SqliteConnection, SqliteClaim>(Engine::sqlite, {"sqlite", "sqlite3"});

}  // namespace runabout
