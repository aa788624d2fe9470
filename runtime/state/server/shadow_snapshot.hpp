// A snapshot that keeps a copy of each table, its shadow, on the server, so that no row passes through us.
#pragma once

#include <optional>
#include <vector>

#include "state/server/manifest.hpp"
#include "state/sql/feed.hpp"

namespace runabout {

/// How an engine reads one table and its shadow.
struct ShadowedTable : Table {
  std::string live;       ///< For a FROM clause.
  std::string cells;      ///< Selects every column of `live`, under its name, as the shadow stores it.
  std::string digest;     ///< Over those cells: a short text that is equal only for identical rows.
  std::string signature;  ///< An aggregate over `live`: text that starts with the count of rows.
};
using ShadowedTables = std::vector<const ShadowedTable*>;

/// Has a connection of its own, so it sees only what is committed, and no session setting of a journey's can
/// disturb it. Destroying the object keeps what is saved.
class ShadowSnapshot {
 public:
  virtual ~ShadowSnapshot() = default;

  virtual Connection& connection() = 0;

  /// Reads the one of that kind, taken by any process. False if there is none.
  virtual bool load(std::string_view kind) = 0;

  /// Replaces any of that kind, all or nothing.
  void take(std::string_view kind);

  /// Does nothing if there is none. Once all kinds are discarded, nothing of theirs is left.
  virtual void discard(std::string_view kind) = 0;

  /// Undoes what a race or a half-finished restore did to the schema, even in a process that was killed.
  virtual void clean_up() { connection().remove_trap(); }

  const Manifest& manifest() const { return manifest_; }

  /// Those that were saved, and are still there.
  const std::vector<ShadowedTable>& tables();

  /// Those that have been made since.
  std::vector<Drift> new_tables(Connection& reader);

  bool has_shadow(const Table& table) const { return manifest_.shadows.contains(table.quoted); }
  const std::string& shadow_of(const Table& table) const { return manifest_.shadows.at(table.quoted); }
  std::int64_t saved_rows(const Table& table) const;

  /// Of each of `tables`, by its quoted name.
  static Named signatures(Connection& reader, const ShadowedTables& tables);

  /// Those of `tables` whose signature is not the saved one.
  ShadowedTables dirty(const ShadowedTables& tables);

  /// Compares every row, on the server.
  Drift drift(Connection& reader, const ShadowedTable& table) const;

  bool schema_differs() { return !changed_definitions().empty(); }

  /// False only if provably nothing does.
  virtual bool differs();

  /// Brings back the schema, rows and id counters, under the live app. Throws `Irreversible`; if that is
  /// because of the schema, it leaves the rows alone too.
  Undone restore();

  /// The rows that `restore` would remove or overwrite: for each table, its columns and those rows.
  virtual Object rows_at_stake();

 protected:
  virtual Named read_definitions() = 0;
  virtual Named read_counters() = 0;

  /// All that the app has now, and that we may read.
  virtual std::vector<ShadowedTable> read_tables() = 0;

  /// Fills the manifest and the shadows, and stores them.
  virtual void save(std::string_view kind) = 0;

  /// Called once it is saved. Throws `Irreversible` for what must not be left to a trail to find out.
  virtual void check_restorable() {}

  /// False, with nothing touched, if it cannot undo all of them.
  virtual bool undo_schema_changes() = 0;

  /// Restores rows and counters. The schema is as it was saved.
  virtual void restore_rows() = 0;

  ShadowedTables all_tables();

  Manifest manifest_;

 private:
  Texts changed_definitions();

  std::optional<std::vector<ShadowedTable>> tables_;
};

}  // namespace runabout
