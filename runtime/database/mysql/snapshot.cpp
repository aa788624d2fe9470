// A MySQL snapshot is a shadow of each table and a manifest, in the database's `Store`.
#include <algorithm>

#include "database/errors.hpp"
#include "database/mysql/schema.hpp"
#include "database/mysql/triggers.hpp"
#include "database/mysql/work_lock.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

constexpr std::string_view row_by_row = "by rows";

/// For a table too long to be joined into one text. It takes more than twice the time.
void sign_row_by_row(ShadowedTable& table) {
  table.signature =
      fmt::format("concat_ws(' ', count(*), sum(cast(conv(left({}, 15), 16, 10) AS unsigned)), '{}')",
                  table.digest, row_by_row);
}

class MysqlSnapshot final : public ShadowSnapshot {
 public:
  MysqlSnapshot(const MysqlConnection& origin, Manifest manifest)
      : ShadowSnapshot(MysqlConnection::restorer(origin.address(), origin.lock_timeout()),
                       std::move(manifest)) {}

  void take(SnapshotKind kind) {
    if (const auto found = obstacles(server()); !found.empty())
      throw unsupported_schema(server().address(), found);
    const WorkLock lock(server());
    manifest_.definitions = read_definitions();
    if (kind != SnapshotKind::before_step) manifest_.inventory = take_inventory(server());
    try {
      fill_shadows(store().new_shadow_prefix(kind));
      for (const std::string& sequence : sequences_) settle_sequence(server(), sequence);
      manifest_.counters = read_counters();
      store().write(name_of(kind), manifest_.encode());
    } catch (const SqlError&) {
      server().roll_back();
      store().sweep();
      throw;
    }
    store().sweep();
  }

 private:
  MysqlConnection& server() { return static_cast<MysqlConnection&>(connection()); }

  Store& store() {
    if (!store_) store_ = Store::find_or_create(server());
    return *store_;
  }

  void fill_shadows(const std::string& prefix) {
    std::vector<ShadowedTable> shadows = shadowed_tables(server());
    for (ShadowedTable& table : shadows) {
      const std::string shadow = store().table(prefix + std::to_string(manifest_.shadows.size()));
      manifest_.shadows[table.quoted] = shadow;
      table.live = in_stored_order(shadow);
      server().query(fmt::format("CREATE TABLE {} LIKE {}", shadow, table.quoted));
    }
    // At this level each copy locks what it read, so together they show one moment.
    server().query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; BEGIN");
    for (const ShadowedTable& table : shadows)
      server().query(copy_rows(table, table.quoted, shadow_of(table)));
    server().query("COMMIT");
    for (ShadowedTable& table : shadows) manifest_.signatures[table.quoted] = first_signature(table);
  }

  /// A text that was whole when it was saved is enough: if it grows until it is cut, it differs all the same.
  std::string first_signature(ShadowedTable& table) {
    const auto sign = [&] { return read_signatures({table}).at(table.quoted); };
    std::string joined = sign();
    if (server().query("SHOW WARNINGS").rows.empty()) return joined;
    sign_row_by_row(table);
    return sign();
  }

  Named read_definitions() override {
    std::vector<Definition> all = definitions(server());
    Named compared = comparable(all);
    triggers_.clear();
    sequences_.clear();
    for (Definition& definition : all) {
      if (definition.kind == "SEQUENCE") sequences_.push_back(definition.name);
      if (definition.kind == "TRIGGER") triggers_.push_back(std::move(definition));
    }
    return compared;
  }

  bool undo_schema_changes() override { return rebuild_schema(server(), manifest_.inventory); }

  Named read_counters() override {
    Named counters = auto_increments(server());
    for (const std::string& sequence : sequences_) {
      counters[sequence] = plain_text(
          only_cell(server().query("SELECT next_not_cached_value FROM " + server().quote(sequence))));
    }
    return counters;
  }

  std::vector<ShadowedTable> read_tables() override {
    innodb_tables_ = innodb_tables(server());
    std::vector<ShadowedTable> all = shadowed_tables(server());
    for (ShadowedTable& table : all) {
      if (manifest_.signatures.at(table.quoted).ends_with(row_by_row)) sign_row_by_row(table);
    }
    return all;
  }

  /// What all other connections to the server have done.
  ServerActivity others() {
    if (const ServerActivity all = server().activity("GLOBAL"); all != all_) {
      const ServerActivity own = server().activity("SESSION");
      others_ = {all.writes - own.writes, all.definitions - own.definitions};
      all_ = all;
    }
    return others_;
  }

  bool untouched() override { return clean_at_ && others() == clean_at_; }

  bool definitions_moved() override {
    const std::int64_t count = others().definitions;
    return std::exchange(definitions_seen_, count) != count;
  }

  void put_back() override {
    clean_at_.reset();
    // Read before the wait, so that every write has either ended by then or will show in a later reading.
    const ServerActivity before = others_;
    const WorkLock lock(server());
    wait_for_writers();
    if (const auto dirty = dirty_tables(read_signatures(tables())); !dirty.empty()) restore_rows(dirty);
    for (const auto& [name, count] : read_counters()) {
      const std::string& saved = manifest_.counters.at(name);
      if (count == saved) continue;
      if (std::ranges::count(sequences_, name) > 0) {
        restart_sequence(server(), name, saved);
      } else {
        restart_auto_increment(server(), name, saved);
      }
    }
    clean_at_ = before;
  }

  /// InnoDB heeds LOCK TABLES only outside autocommit.
  void wait_for_writers() {
    std::vector<std::string> locks;
    for (const ShadowedTable& table : tables()) locks.push_back(table.quoted + " READ");
    if (locks.empty()) return;
    constexpr std::string_view let_go = "UNLOCK TABLES; SET autocommit = 1";
    try {
      server().query(fmt::format("SET autocommit = 0; LOCK TABLES {}; {}", join(locks, ", "), let_go));
    } catch (const SqlError&) {
      server().query(let_go);
      throw;
    }
  }

  void restore_rows(const std::vector<ShadowedTable>& dirty) {
    std::vector<Definition> in_the_way;
    std::ranges::copy_if(triggers_, std::back_inserter(in_the_way), [&](const Definition& trigger) {
      return std::ranges::count(dirty, trigger.table, &Table::name) > 0;
    });
    const auto reinstate = [&] {
      if (!in_the_way.empty()) reinstate_triggers(server(), store());
    };
    try {
      if (!in_the_way.empty()) set_triggers_aside(server(), store(), in_the_way);
      server().query("BEGIN");
      for (const ShadowedTable& table : dirty) keeps_key_order(table) ? repair(table) : refill(table);
      server().query("COMMIT");
    } catch (const SqlError&) {
      server().roll_back();
      reinstate();
      throw;
    }
    reinstate();
  }

  bool keeps_key_order(const Table& table) const {
    return !table.key.empty() && std::ranges::count(innodb_tables_, table.name) > 0;
  }

  void refill(const ShadowedTable& table) {
    server().query(
        fmt::format("DELETE FROM {}; {}", table.quoted, copy_rows(table, shadow_of(table), table.quoted)));
  }

  /// Deletes the rows that are new or differ, then inserts any that are missing.
  void repair(const ShadowedTable& table) {
    std::vector<std::string> same_row;
    std::vector<std::string> saved_cells;
    same_row.reserve(table.key.size() + table.writable.size());
    for (const std::string& column : table.key)
      same_row.push_back(fmt::format("s.{0} = t.{0}", server().quote(column)));
    const std::string same_key = join(same_row, " AND ");
    for (const std::string& column : table.writable) {
      // Equal by value, which tells FLOATs apart, and by bytes, which no collation blurs.
      same_row.push_back(fmt::format("s.{0} <=> t.{0} AND cast(s.{0} AS binary) <=> cast(t.{0} AS binary)",
                                     server().quote(column)));
      saved_cells.push_back("s." + server().quote(column));
    }
    const std::string key = server().quote(table.key.front());
    const Rows left = server().query(fmt::format(
        "DELETE t FROM {0} t LEFT JOIN {1} s ON {2} WHERE s.{3} IS NULL; SELECT count(*) FROM {0}",
        table.quoted, shadow_of(table), join(same_row, " AND "), key));
    if (integer_of(only_cell(left)) == signature_part(manifest_.signatures.at(table.quoted), 0)) return;
    server().query(fmt::format(
        "INSERT INTO {0} ({1}) SELECT {2} FROM {3} s LEFT JOIN {0} t ON {4} WHERE t.{5} IS NULL",
        table.quoted, table.insert_cells, join(saved_cells, ", "), shadow_of(table), same_key, key));
  }

  std::optional<Store> store_;
  std::vector<Definition> triggers_;
  std::vector<std::string> sequences_;
  std::vector<std::string> innodb_tables_;
  std::optional<ServerActivity> all_;  ///< The server's totals when `others_` was worked out.
  ServerActivity others_;
  std::optional<ServerActivity> clean_at_;  ///< `others` as of our last restore.
  std::optional<std::int64_t> definitions_seen_;
};

}  // namespace

std::unique_ptr<Snapshot> MysqlConnection::take_snapshot(SnapshotKind kind) {
  auto snapshot = std::make_unique<MysqlSnapshot>(*this, Manifest{});
  snapshot->take(kind);
  return snapshot;
}

std::unique_ptr<Snapshot> MysqlConnection::open_snapshot(SnapshotKind kind) {
  auto store = Store::find(*this);
  const auto manifest = store ? store->read(name_of(kind)) : std::nullopt;
  return manifest ? std::make_unique<MysqlSnapshot>(*this, Manifest::decode(*manifest)) : nullptr;
}

void MysqlConnection::discard_snapshot(SnapshotKind kind) {
  if (auto store = Store::find(*this)) {
    store->erase(name_of(kind));
    store->sweep();
  }
}

}  // namespace runabout
