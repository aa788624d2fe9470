// A PostgreSQL snapshot is a schema, runabout_KIND, that holds the shadows and the manifest.
#include <algorithm>

#include "database/errors.hpp"
#include "database/postgres/catalog.hpp"
#include "database/postgres/guards.hpp"
#include "database/postgres/sequences.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// Smaller tables are always refilled, which also gives every trail the same free space and so the same
/// order.
constexpr std::int64_t fewest_rows_to_prune = 1000;

/// Each deleted row is looked for in the tables that refer to it, perhaps without an index.
constexpr std::int64_t most_rows_to_prune = 200;

/// No table has it, so all are refilled.
constexpr std::string_view unknown_signature = "-1";

std::string schema_of(SnapshotKind kind) { return fmt::format("runabout_{}", name_of(kind)); }

std::unique_ptr<PostgresConnection> restorer_for(const PostgresConnection& connection) {
  auto restorer = std::make_unique<PostgresConnection>(connection.address(), connection.lock_timeout());
  // Scans must start at a table's first row and go in order, and values must survive being text.
  restorer->query(
      "SET synchronize_seqscans = off; SET max_parallel_workers_per_gather = 0; SET jit = off;"
      "SET DateStyle = ISO; SET IntervalStyle = postgres; SET row_security = off; SET statement_timeout = 0;"
      "SET default_transaction_isolation = 'read committed'");
  return restorer;
}

class PostgresSnapshot final : public ShadowSnapshot {
 public:
  PostgresSnapshot(std::unique_ptr<PostgresConnection> restorer, Manifest manifest)
      : ShadowSnapshot(std::move(restorer), std::move(manifest)) {}

  void take(SnapshotKind kind) {
    if (const auto found = obstacles(server()); !found.empty())
      throw unsupported_schema(server().address(), found);
    const std::string schema = schema_of(kind);
    std::string script = fmt::format(
        "BEGIN ISOLATION LEVEL REPEATABLE READ; {1} DROP SCHEMA IF EXISTS {0} CASCADE; CREATE SCHEMA {0};"
        "CREATE TABLE {0}.manifest (format integer, body text);",
        schema, take_work_lock());
    for (const ShadowedTable& table : tables()) {
      const std::string shadow = fmt::format("{}.t{}", schema, manifest_.shadows.size());
      manifest_.shadows[table.quoted] = shadow;
      script += fmt::format("CREATE TABLE {} WITH (autovacuum_enabled = off) AS SELECT {} FROM {};", shadow,
                            table.cells, table.live);
    }
    server().query(script);
    manifest_.definitions = read_definitions();
    for (const std::string& statement : drop_statements(server())) manifest_.inventory[statement] = "";
    manifest_.signatures = read_signatures(tables());
    manifest_.counters = read_counters();
    if (kind != SnapshotKind::before_step) sequences().drop_reserved_ids(manifest_.counters);
    server().query("INSERT INTO " + schema + ".manifest VALUES ($1, $2)",
                   Row{snapshot_format, manifest_.encode()});
    server().query("COMMIT");
  }

 private:
  PostgresConnection& server() { return static_cast<PostgresConnection&>(connection()); }

  Sequences& sequences() {
    if (!sequences_) sequences_.emplace(server());
    return *sequences_;
  }

  Named read_definitions() override { return definitions(server()); }
  Named read_counters() override { return sequences().read(); }
  std::vector<ShadowedTable> read_tables() override { return shadowed_tables(server()); }

  bool untouched() override {
    if (!clean_at_) return false;
    // In this order, a writer that ends meanwhile is caught by the second question.
    const Rows writers = server().query(
        "SELECT FROM pg_locks WHERE locktype = 'relation' AND mode <> 'AccessShareLock' "
        "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())");
    return writers.rows.empty() && server().ended_transactions() == clean_at_ &&
           read_counters() == manifest_.counters;
  }

  bool definitions_moved() override {
    const std::int64_t ended = server().ended_transactions();
    if (ended == fingerprinted_at_) return false;
    const std::string earlier = std::exchange(fingerprint_, catalog_fingerprint(server()));
    fingerprinted_at_ = ended;
    return fingerprint_ != earlier;
  }

  /// PostgreSQL cannot say how to make a table, so only what was added can be undone.
  bool undo_schema_changes() override {
    std::string script = "BEGIN;" + take_work_lock();
    for (const std::string& statement : drop_statements(server())) {
      if (!manifest_.inventory.contains(statement)) script += statement + ";";
    }
    server().query(script);
    const bool undone = can_hold_the_same_rows(read_definitions(), manifest_.definitions);
    server().query(undone ? "COMMIT" : "ROLLBACK");
    if (!undone) return false;
    for (auto& [table, signature] : manifest_.signatures) signature = unknown_signature;
    return true;
  }

  void put_back() override {
    clean_at_.reset();
    std::vector<std::string> all;
    for (const ShadowedTable& table : tables()) all.push_back(table.live);
    // The lock waits for writes that are not committed yet, and lets readers be.
    server().query("BEGIN; SET LOCAL synchronous_commit = off;" + take_work_lock() +
                   (all.empty() ? "" : "LOCK " + join(all, ", ") + " IN EXCLUSIVE MODE"));
    const std::int64_t ended_before = server().ended_transactions();

    const Named refilled = restore_rows();
    sequences().restore(manifest_.counters);

    const bool wrote = !only_cell(server().query("SELECT pg_current_xact_id_if_assigned()")).is_null();
    std::string fingerprint = wrote ? catalog_fingerprint(server()) : fingerprint_;
    server().query("COMMIT");
    fingerprint_ = std::move(fingerprint);
    for (const auto& [table, signature] : refilled) manifest_.signatures[table] = signature;
    clean_at_ = ended_before + (wrote ? 1 : 0);
  }

  /// Gives the new signatures of the tables that it refilled.
  Named restore_rows() {
    const Named current = read_signatures(tables());
    Guards::Tables refilled;
    Guards::Tables pruned;
    std::vector<std::string> to_empty;
    std::vector<std::string> deletes;
    std::vector<std::string> inserts;
    for (const ShadowedTable& table : dirty_tables(current)) {
      if (const auto is_new = only_new_rows(table, current.at(table.quoted))) {
        pruned.insert(table.quoted);
        deletes.push_back(
            fmt::format("d{} AS (DELETE FROM {} WHERE {})", deletes.size(), table.live, *is_new));
      } else {
        refilled.insert(table.quoted);
        to_empty.push_back(table.live);
        inserts.push_back(refill(table));
      }
    }
    if (refilled.empty() && pruned.empty()) return {};

    std::string script;
    if (!refilled.empty()) script += "TRUNCATE " + join(to_empty, ", ") + ";";
    // As one statement, so that foreign keys are checked only once all the new rows are gone.
    if (!pruned.empty()) script += "WITH " + join(deletes, ", ") + " SELECT;";
    if (!guards_) guards_.emplace(server());
    server().query(guards_->around(script + join(inserts, ""), refilled, pruned));

    std::vector<ShadowedTable> renewed;
    std::ranges::copy_if(tables(), std::back_inserter(renewed),
                         [&](const Table& table) { return refilled.contains(table.quoted); });
    return read_signatures(renewed);
  }

  std::string refill(const ShadowedTable& table) {
    const std::string columns = table.writable.empty() ? "" : "(" + server().quote_all(table.writable) + ")";
    return fmt::format("INSERT INTO {} {} OVERRIDING SYSTEM VALUE SELECT {} FROM {};", table.quoted, columns,
                       table.insert_cells, shadow_of(table));
  }

  /// If a large table did nothing but gain a few rows, the condition that picks them.
  std::optional<std::string> only_new_rows(const ShadowedTable& table, const std::string& current) {
    const std::string& saved = manifest_.signatures.at(table.quoted);
    const std::int64_t rows = signature_part(saved, 0);
    const std::int64_t gained = signature_part(current, 0) - rows;
    if (rows < fewest_rows_to_prune || gained < 1 || gained > most_rows_to_prune) return std::nullopt;
    const std::string is_new =
        fmt::format("age(xmin) < (SELECT age('3'::xid)::bigint + {})", signature_part(saved, 2));
    const Rows old =
        server().query(fmt::format("SELECT {} FROM {} WHERE NOT {}", table.signature, table.live, is_new));
    return text_of(only_cell(old)) == saved ? std::optional(is_new) : std::nullopt;
  }

  std::optional<Sequences> sequences_;
  std::optional<Guards> guards_;
  std::optional<std::int64_t>
      clean_at_;  ///< What `ended_transactions` is if none ended since our last restore.
  std::optional<std::int64_t> fingerprinted_at_;
  std::string fingerprint_;
};

}  // namespace

std::unique_ptr<Snapshot> PostgresConnection::take_snapshot(SnapshotKind kind) {
  auto snapshot = std::make_unique<PostgresSnapshot>(restorer_for(*this), Manifest{});
  snapshot->take(kind);
  return snapshot;
}

std::unique_ptr<Snapshot> PostgresConnection::open_snapshot(SnapshotKind kind) {
  const std::string manifest = schema_of(kind) + ".manifest";
  if (only_cell(query("SELECT to_regclass($1)", Row{manifest})).is_null()) return nullptr;
  check_snapshot_format(address(), integer_of(only_cell(query("SELECT format FROM " + manifest))));
  return std::make_unique<PostgresSnapshot>(
      restorer_for(*this), Manifest::decode(text_of(only_cell(query("SELECT body FROM " + manifest)))));
}

void PostgresConnection::discard_snapshot(SnapshotKind kind) {
  query("DROP SCHEMA IF EXISTS " + schema_of(kind) + " CASCADE");
}

}  // namespace runabout
