// Something that the app keeps state in: a database, a directory or a key-value server.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "database/address.hpp"
#include "state/delta.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/time.hpp"

namespace runabout {

struct StoreOptions {
  Duration lock_timeout = std::chrono::seconds(5);
  std::vector<Path> other_stores;  ///< The paths of those on disk, which may lie inside this one.
};

struct SavedState {
  std::optional<std::chrono::system_clock::time_point> taken;  ///< Empty if it does not say.
};

/// What a reset had to undo.
enum class Undone {
  contents,
  structure,  ///< Also tables or database files, which a running app may remember having made.
  nothing,    ///< It failed on a copy, which must be made anew.
};

/// Something was changed that cannot be changed back. The message names it.
class Irreversible : public Error {
 public:
  using Error::Error;
};

/// What is saved lies outside the process, so the supervisor saves and puts back through one object, while a
/// worker watches and resets through another. Making one connects to nothing.
class Store {
 public:
  explicit Store(Address address) : address_(std::move(address)) {}
  virtual ~Store() = default;

  const Address& address() const { return address_; }

  // For the supervisor, which forks: these leave no SQLite connection open.

  /// Keeps other runs out until this object or its process ends. Throws if another run has it.
  virtual void claim() = 0;

  /// Whether it holds no data at all.
  virtual bool is_empty() = 0;

  /// Makes the copy of that number, in place of any earlier one, and only reads the original.
  virtual Address copy(int number) = 0;

  /// Removes every copy with what was saved of it, those of killed runs too.
  virtual void drop_copies() = 0;

  /// Saves the state that `put_back` returns to, all or nothing.
  virtual void save_found() = 0;

  /// What `save_found` saved, in any process. One that no run holds means that a run was killed.
  virtual std::optional<SavedState> found() = 0;

  /// Saves the state that `reset` returns to. Call it after `save_found`.
  virtual void save_baseline() = 0;

  /// Writes into `folder`, which exists, whatever `put_back` would remove or overwrite.
  virtual void keep_changes(const Path& folder) = 0;

  /// Returns to the state that was found, and then discards. If it throws, that state stays saved.
  virtual void put_back() = 0;

  /// Keeps the store as it is, and removes all that is ours from it. Does nothing if there is nothing.
  virtual void discard() = 0;

  /// A server goes on with the statement of a worker that was killed. Call it while no worker is at work.
  virtual void end_stray_sessions() {}

  // For a worker, once the baseline is saved.

  /// Call it before the next two. What changed earlier may be missing from a look, but a reset undoes it.
  virtual void watch() = 0;

  /// What was committed since the last look or reset, in this store alone.
  virtual Delta look() = 0;

  /// Back to the baseline, under the live app. Throws `Irreversible`, or another environment error.
  virtual Undone reset() = 0;

 private:
  Address address_;
};

/// Reads `--db [NAME=]URL`. Throws an input error, also for a scheme that no kind of store has.
Address parse_store_url(std::string_view text, const Path& folder = {});

std::unique_ptr<Store> open_store(const Address& address, const StoreOptions& options);

}  // namespace runabout
