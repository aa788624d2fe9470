// A PostgreSQL snapshot is a schema, runabout_KIND, that holds the shadows and the manifest.
#pragma once

#include "state/postgres/catalog.hpp"
#include "state/postgres/rules.hpp"
#include "state/postgres/sequences.hpp"

namespace runabout {

class PostgresSnapshot final : public ShadowSnapshot {
 public:
  PostgresSnapshot(const Address& address, Duration lock_timeout);

  PostgresConnection& connection() override { return server_; }
  bool load(std::string_view kind) override;
  void discard(std::string_view kind) override;
  bool differs() override;
  Object rows_at_stake() override;

  const TableRules& rules();
  const TableRights& rights(const Table& table);

  /// Restores what is in no table, and commits. Then throws `Irreversible` for a counter we may not set.
  void finish(Transaction& transaction);

 private:
  Named read_definitions() override;
  Named read_counters() override { return sequences().read(); }
  std::vector<ShadowedTable> read_tables() override;
  void save(std::string_view kind) override;
  bool undo_schema_changes() override;
  void restore_rows() override;

  Sequences& sequences();
  std::string saved_large_objects() const;
  std::string differing_images(const ShadowedTable& table) const;
  Named read_routines();
  bool undo_replaced_routines();
  Named view_digests();
  void refresh_views();

  PostgresConnection server_;
  std::map<std::string, TableRights> rights_;
  std::optional<Sequences> sequences_;
  std::optional<TableRules> rules_;
};

}  // namespace runabout
