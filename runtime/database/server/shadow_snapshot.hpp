// A snapshot that keeps a copy of each table, its shadow, on the server, so that no row passes through us.
#pragma once

#include <optional>
#include <vector>

#include "database/engine.hpp"
#include "database/server/manifest.hpp"

namespace runabout {

/// How an engine reads one table and its shadow.
struct ShadowedTable : Table {
  std::string live;       ///< For a FROM clause.
  std::string cells;      ///< Selects every column of `live`, under its name, as the shadow stores it.
  std::string digest;     ///< Over those cells: a short text that is equal only for identical rows.
  std::string signature;  ///< An aggregate over `live`: text that starts with the count of rows.
  std::vector<std::string> writable;  ///< The columns that are not generated.
  std::string insert_cells;           ///< Selects those from the shadow.
};

class ShadowSnapshot : public Snapshot {
 public:
  void restore() final;
  bool rows_differ() final;
  bool schema_differs() final;
  std::vector<TableChanges> changes(std::size_t limit) final;

 protected:
  ShadowSnapshot(std::unique_ptr<EngineConnection> connection, Manifest manifest)
      : manifest_(std::move(manifest)), connection_(std::move(connection)) {}

  /// True only if provably nobody wrote, or began to, since `put_back`.
  virtual bool untouched() = 0;

  /// False only if provably nobody else changed a definition since the last call.
  virtual bool definitions_moved() = 0;

  virtual Named read_definitions() = 0;
  virtual Named read_counters() = 0;
  virtual std::vector<ShadowedTable> read_tables() = 0;

  /// False, with nothing touched, if it cannot undo all of them.
  virtual bool undo_schema_changes() = 0;

  /// Restores rows and counters. The schema is as it was saved.
  virtual void put_back() = 0;

  EngineConnection& connection() { return *connection_; }
  const std::vector<ShadowedTable>& tables();
  const std::string& shadow_of(const Table& table) const { return manifest_.shadows.at(table.quoted); }

  /// Of each of `tables`, by its quoted name.
  Named read_signatures(const std::vector<ShadowedTable>& tables);

  /// The tables whose signature in `current` is not that of the manifest.
  std::vector<ShadowedTable> dirty_tables(const Named& current);

  Manifest manifest_;

 private:
  void notice_definitions();
  const std::vector<std::string>& changed_definitions();
  void restore_schema();
  std::vector<TableChanges> compare(std::size_t limit);

  std::unique_ptr<EngineConnection> connection_;
  std::optional<std::vector<ShadowedTable>> tables_;
  std::optional<std::vector<std::string>> changed_definitions_;
  bool cleaned_up_ = false;
};

/// One of the numbers, separated by spaces, that a signature starts with.
std::int64_t signature_part(std::string_view signature, std::size_t at);

}  // namespace runabout
