// Saved states of a database, kept beside it so that they outlive the process that took them.
#pragma once

#include <memory>
#include <vector>

#include "database/connection.hpp"

namespace runabout {

/// A database has room for one snapshot of each kind.
enum class SnapshotKind {
  found,        ///< As the run found it. One that no run holds means that a run was killed.
  baseline,     ///< After start-up and set-up, where that differs.
  before_step,  ///< For showing what a step changed.
};

/// Works through a connection of its own, so it sees only what is committed, and no session setting of a
/// journey's can disturb it. It must not cross a fork. Destroying the object keeps what is saved.
class Snapshot {
 public:
  virtual ~Snapshot() = default;

  /// Brings back the schema, rows and id counters exactly, under the live app, and removes any leftover of a
  /// race. Costs next to nothing if provably nothing changed. Throws "reset_blocked", saying by whom, when a
  /// lock times out, and "schema_changed" when the schema differs and the engine cannot put it back; it then
  /// leaves the rows alone too. Any other refusal by the database is "reset_failed".
  virtual void restore() = 0;

  /// Whether any committed row or id counter differs; true if the schema does. Cheap if nothing was written
  /// since `restore`.
  virtual bool rows_differ() = 0;

  /// Whether tables, columns or other definitions differ. Cheap enough to ask after every step.
  virtual bool schema_differs() = 0;

  /// The rows that differ, at most `limit` of them for each table. Tables whose schema changed are left out,
  /// and on a server all of them are if any did.
  virtual std::vector<TableChanges> changes(std::size_t limit) = 0;
};

/// Replaces any of that kind, all or nothing. Throws "unsupported_schema", naming the object, for what could
/// not be restored exactly, and "in_transaction" if the connection has a transaction open.
std::unique_ptr<Snapshot> take_snapshot(Connection& connection, SnapshotKind kind);

/// One taken earlier, by any process; null if there is none. Throws "newer_snapshot" for a format that
/// this version does not know.
std::unique_ptr<Snapshot> open_snapshot(Connection& connection, SnapshotKind kind);

/// Does nothing if there is none. Once all kinds are discarded, nothing of ours is left.
void discard_snapshot(Connection& connection, SnapshotKind kind);

}  // namespace runabout
