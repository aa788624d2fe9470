// Where a MySQL database's snapshots are kept: in the database DATABASE_runabout, out of the app's sight, or
// beside the app's tables for an account that may make no other database. Besides the shadows it holds one
// table of notes, each of which is replaced all at once: the manifests, and any triggers that a restore
// dropped.
#pragma once

#include <optional>
#include <string>

#include "database/mysql/connection.hpp"

namespace runabout {

/// A regular expression.
inline constexpr const char* shadow_names = "^runabout_(found|baseline|step)_[0-9]+_[0-9]+$";

class Store {
 public:
  static std::optional<Store> find(MysqlConnection& connection);
  static Store find_or_create(MysqlConnection& connection);

  std::optional<std::string> read(std::string_view note);
  void write(std::string_view note, const std::string& body);
  void erase(std::string_view note);

  /// The quoted name of a table here.
  std::string table(std::string_view name) const;

  /// The start of the name of each shadow of a new snapshot, unlike that of any earlier one.
  std::string new_shadow_prefix(SnapshotKind kind);

  /// Drops the shadows that no manifest names, and the store itself once it holds no note.
  void sweep();

 private:
  Store(MysqlConnection& connection, std::string database)
      : connection_(&connection), database_(std::move(database)) {}

  std::vector<std::string> tables();

  MysqlConnection* connection_;
  std::string database_;
};

}  // namespace runabout
