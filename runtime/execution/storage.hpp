// A worker's hold on the databases and directories: using them, and putting them back.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "database/snapshot.hpp"
#include "database/uncommitted.hpp"
#include "execution/target.hpp"

namespace runabout {

class Storage {
 public:
  explicit Storage(const Target& target);

  /// By name; the first if that is empty. Throws an input error that lists the names.
  Connection& database(std::string_view name);
  std::vector<Connection*> databases();

  /// Finds the snapshots to go back to. Call it once the supervisor has taken them.
  void open_baseline();

  void begin_trail();

  /// Why the reset can no longer undo what has been done, if so.
  std::optional<std::string> escape();

  void reset();

  /// Takes the present state as the one that the next trail should start in.
  void mark_clean();

  /// Whether a write has landed since `mark_clean`.
  bool written_since_clean();

  /// False if the databases were never still for `period` within `limit`.
  bool wait_until_quiet(Duration period, Duration limit);

  /// Watches for `period`, and gives the time until the last write in it, if there was one.
  std::optional<Duration> last_write_within(Duration period);

  /// Between these two, what changes is noted.
  void start_noting_changes();
  std::vector<TableChanges> noted_changes();

 private:
  struct Database {
    std::unique_ptr<Connection> connection;
    std::unique_ptr<Snapshot> baseline;
    std::unique_ptr<Snapshot> before_step;
    std::unique_ptr<UncommittedRows> uncommitted;  ///< Stands in for it inside a transaction.
  };
  using Marks = std::vector<std::optional<std::uint64_t>>;

  Marks marks();
  bool rows_differ();
  void truncate(Database& database);

  const Target& target_;
  std::vector<Database> databases_;
  std::vector<DirectorySnapshot> directories_;
  bool was_clean_ = false;
};

}  // namespace runabout
