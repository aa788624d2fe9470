// A MySQL snapshot is a shadow of each table and a manifest, in the database's `SideDatabase`.
#pragma once

#include <functional>

#include "state/mysql/catalog.hpp"
#include "state/mysql/definitions.hpp"
#include "state/mysql/side_database.hpp"

namespace runabout {

class MysqlSnapshot final : public ShadowSnapshot {
 public:
  MysqlSnapshot(const Address& address, Duration lock_timeout)
      : server_(MysqlConnection::restorer(address, lock_timeout)) {}

  MysqlConnection& connection() override { return *server_; }
  bool load(std::string_view kind) override;
  void discard(std::string_view kind) override;

  void clean_up() override;

  SideDatabase& side();
  Storage storage(const Table& table) const { return storage_.at(table.name); }

  void wait_for_writers();

  /// Makes those tables equal to their shadows. Throws `Irreversible`.
  void restore_tables(const ShadowedTables& tables);

  /// Runs `work` while the app's triggers on those tables are dropped. False, with nothing done, if we could
  /// not make them again.
  bool without_triggers(const ShadowedTables& tables, const std::function<void()>& work);

  /// The sequences, and the counters of the tables that meet the condition.
  void restore_counters(std::string_view condition = "true");

 private:
  Named read_definitions() override;
  Named read_counters() override { return read_counters("true"); }
  std::vector<ShadowedTable> read_tables() override;
  void save(std::string_view kind) override;
  bool undo_schema_changes() override { return rebuild_schema(*server_, manifest_.inventory); }
  void restore_rows() override;
  void check_restorable() override;

  Named read_counters(std::string_view condition);
  /// Reads them all, and notes the triggers and sequences.
  std::vector<Definition> learn_definitions();

  void fill_shadows(const std::string& prefix);
  void sign_shadows();
  std::vector<Definition> triggers_on(const ShadowedTables& tables) const;
  void rehearse(const ShadowedTable& table);
  void rewrite(const ShadowedTables& tables);
  void rewrite(const ShadowedTable& table);
  void repair(const ShadowedTable& table);

  std::unique_ptr<MysqlConnection> server_;
  std::optional<SideDatabase> side_;
  std::map<std::string, Storage> storage_;

  // As of the last reading of the definitions.
  std::vector<Definition> triggers_;
  Texts sequences_;
};

}  // namespace runabout
