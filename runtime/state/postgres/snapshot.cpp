#include "state/postgres/snapshot.hpp"

#include <algorithm>

#include "database/errors.hpp"
#include "state/postgres/large_objects.hpp"
#include "state/postgres/log.hpp"
#include "state/postgres/rewrite.hpp"
#include "state/sql/store.hpp"
#include "support/base64.hpp"
#include "support/percent.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// Among the manifest's shadows. No table's quoted name is spelled so.
constexpr const char* large_objects = "large objects";

std::string schema_of(std::string_view kind) { return fmt::format("runabout_{}", kind); }

/// Throws if the changes of schema in this transaction have written to the app's tables, since so would our
/// last.
void check_event_triggers(PostgresConnection& server) {
  const Texts written = server.select_column(
      about_the_app("SELECT quoted FROM app_class WHERE pg_stat_get_xact_tuples_inserted(oid) + "
                    "pg_stat_get_xact_tuples_updated(oid) > 0"));
  if (written.empty()) return;
  throw irreversible(server.address(), fmt::format("{}, which an event trigger writes to at each of "
                                                   "runabout's changes of schema. Disable that trigger",
                                                   join(written, " and ")));
}

}  // namespace

PostgresSnapshot::PostgresSnapshot(const Address& address, Duration lock_timeout)
    : server_(address, lock_timeout) {
  // Scans must start at a table's first row and go in order.
  server_.execute(
      fmt::format("SET synchronize_seqscans = off; SET max_parallel_workers_per_gather = 0; SET jit = off; "
                  "SET row_security = off; SET statement_timeout = 0; "
                  "SET default_transaction_isolation = 'read committed'; {}",
                  join(image_settings(), ";")));
}

bool PostgresSnapshot::load(std::string_view kind) {
  const std::string manifest = schema_of(kind) + ".manifest";
  if (server_.select_one("SELECT to_regclass(:name)", {manifest}).empty()) return false;
  check_snapshot_format(server_.address(),
                        parse_integer(server_.select_one("SELECT format FROM " + manifest)).value_or(0));
  manifest_ = Manifest::decode(server_.select_one("SELECT body FROM " + manifest), server_.address());
  return true;
}

void PostgresSnapshot::discard(std::string_view kind) {
  if (server_.has_schema(schema_of(kind))) server_.execute("DROP SCHEMA " + schema_of(kind) + " CASCADE");
}

void PostgresSnapshot::save(std::string_view kind) {
  const std::string schema = schema_of(kind);
  Transaction transaction(server_);
  server_.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
  server_.take_work_lock();
  discard(kind);
  manifest_.definitions = read_definitions();
  for (const std::string& statement : drop_statements(server_)) manifest_.inventory[statement] = "";

  std::string script =
      fmt::format("CREATE SCHEMA {0}; CREATE TABLE {0}.manifest (format integer, body text);", schema);
  const auto add_shadow = [&](const std::string& name, std::string_view select) {
    const std::string shadow = fmt::format("{}.t{}", schema, manifest_.shadows.size());
    manifest_.shadows[name] = shadow;
    script += fmt::format("CREATE TABLE {} WITH (autovacuum_enabled = off) AS {};", shadow, select);
  };
  for (const ShadowedTable& table : tables())
    add_shadow(table.quoted, fmt::format("SELECT {} FROM {}", table.cells, table.live));
  add_shadow(large_objects, all_large_objects);
  rules().lift_row_security();
  server_.execute(script);
  if (!server_.address().is_copy) check_event_triggers(server_);
  manifest_.signatures = signatures(server_, all_tables());
  rules().force_row_security();

  manifest_.signatures.merge(view_digests());
  manifest_.counters = read_counters();
  sequences().drop_reserved_ids(manifest_.counters);
  server_.execute("INSERT INTO " + schema + ".manifest VALUES (:format, :body)",
                  {std::to_string(snapshot_format), manifest_.encode()});
  transaction.commit();
}

Named PostgresSnapshot::read_definitions() {
  Named all = read_routines();
  all.merge(definitions(server_));
  return all;
}

/// Release 0.1.0 kept only a digest of each.
Named PostgresSnapshot::read_routines() { return manifest_.taken ? routine_definitions(server_) : Named(); }

/// False if the server will not, as for one that now has another result.
bool PostgresSnapshot::undo_replaced_routines() try {
  for (const auto& [name, definition] : read_routines()) {
    const auto saved = manifest_.definitions.find(name);
    if (saved == manifest_.definitions.end() || saved->second == definition) continue;
    server_.query("SET LOCAL check_function_bodies = off;" + percent_decode(saved->second).value());
  }
  return true;
} catch (const LockTimeout&) {
  throw;
} catch (const SqlError&) {
  return false;
}

std::vector<ShadowedTable> PostgresSnapshot::read_tables() {
  rights_ = table_rights(server_);
  return shadowed_tables(server_, rights_);
}

const TableRights& PostgresSnapshot::rights(const Table& table) { return rights_[table.quoted]; }

const TableRules& PostgresSnapshot::rules() {
  if (!rules_) rules_.emplace(server_);
  return *rules_;
}

Sequences& PostgresSnapshot::sequences() {
  if (!sequences_) sequences_.emplace(server_);
  return *sequences_;
}

std::string PostgresSnapshot::saved_large_objects() const {
  const auto shadow = manifest_.shadows.find(large_objects);
  return shadow == manifest_.shadows.end() ? fmt::format("({} LIMIT 0)", all_large_objects) : shadow->second;
}

/// Of the materialized views that we may read, by quoted name.
Named PostgresSnapshot::view_digests() {
  Named digests;
  for (const auto& [view, is_filled] :
       server_.select<2>(about_the_app("SELECT quoted, relispopulated FROM app_class "
                                       "WHERE relkind = 'm' AND has_table_privilege(oid, 'SELECT')"))) {
    digests[view] =
        is_filled != "t"
            ? ""
            : server_.select_one(fmt::format(
                  "SELECT count(*) || ' ' || coalesce(sum(hashtextextended(ROW(v.*)::text, 0)), 0) FROM {} v",
                  view));
  }
  return digests;
}

bool PostgresSnapshot::differs() {
  if (schema_differs()) return true;
  const Transaction never_committed(server_);
  rules().lift_row_security();
  return read_counters() != manifest_.counters || !dirty(all_tables()).empty() ||
         !server_.select_one(changed_large_objects(saved_large_objects())).empty() ||
         !std::ranges::includes(manifest_.signatures, view_digests());
}

Object PostgresSnapshot::rows_at_stake() {
  const Transaction never_committed(server_);
  rules().lift_row_security();
  Object at_stake = ShadowSnapshot::rows_at_stake();
  List objects;
  for (const Row& row :
       server_
           .query(fmt::format("SELECT oid, data FROM ({}) o WHERE oid IN ({})", all_large_objects,
                              changed_large_objects(saved_large_objects())))
           .rows)
    objects.emplace_back(Object{{"oid", row[0]}, {"base64", to_base64(plain_text(row[1]))}});
  if (!objects.empty()) at_stake.push_back({large_objects, std::move(objects)});
  return at_stake;
}

/// PostgreSQL cannot say how to make a table, so of those only what was added can be undone.
bool PostgresSnapshot::undo_schema_changes() {
  Transaction transaction(server_);
  server_.take_work_lock();
  if (!undo_replaced_routines()) return false;  // first, or one would go with a new table that it now reads
  for (const std::string& statement : drop_statements(server_)) {
    if (!manifest_.inventory.contains(statement)) server_.execute(statement);
  }
  const Named undone = read_definitions();
  if (!can_hold_the_same_rows(undone, manifest_.definitions)) return false;
  transaction.commit();
  for (auto& [table, signature] : manifest_.signatures) {
    const auto saved = manifest_.definitions.find("table " + table);
    if (saved != manifest_.definitions.end() && saved->second != undone.at(saved->first))
      signature += " renumbered";
  }
  rules_.reset();
  sequences_.reset();
  return true;
}

/// A query for the images of which the table has more or fewer than its shadow.
std::string PostgresSnapshot::differing_images(const ShadowedTable& table) const {
  return fmt::format(
      "SELECT image FROM (SELECT ROW(a.*)::text, 1 FROM {} a UNION ALL SELECT ROW(b.*)::text, -1 "
      "FROM {} b) d (image, n) GROUP BY image HAVING sum(n) <> 0",
      table.live, shadow_of(table));
}

void PostgresSnapshot::restore_rows() {
  Transaction transaction(server_);
  server_.execute("SET LOCAL synchronous_commit = off");
  server_.take_work_lock();
  Texts locked;
  for (const ShadowedTable& table : tables()) {
    if (rights(table).can_lock) locked.push_back(table.live);
  }
  // The lock waits for writes that are not committed yet, and lets readers be.
  if (!locked.empty()) server_.execute("LOCK " + join(locked, ", ") + " IN EXCLUSIVE MODE");

  rules().lift_row_security();
  const ShadowedTables changed = dirty(all_tables());
  TableWork work;
  ShadowedTables refilled;
  std::vector<Replacement> repairs;
  for (const ShadowedTable* table : changed) {
    const std::string differs = fmt::format("ROW(t.*)::text IN ({})", differing_images(*table));
    if (rights(*table).can_refill) {
      work.refilled.insert(table->quoted);
      refilled.push_back(table);
    } else if (!server_.select_one(differing_images(*table)).empty()) {
      work.edited.insert(table->quoted);
      repairs.push_back({table, table->quoted, table->live, differs,
                         fmt::format("SELECT ROW(t.*)::text FROM {} t WHERE {}", shadow_of(*table), differs),
                         true});
    }
  }
  const auto theirs = [&](std::string_view cause) {
    return irreversible(server_.address(),
                        fmt::format("{}, which another user owns or refers to ({}). Connect as that user",
                                    join({work.edited.begin(), work.edited.end()}, " and "), cause));
  };
  try {
    if (!changed.empty()) rules().run_without(work, refilling(*this, refilled, replacing(server_, repairs)));
  } catch (const LockTimeout&) {
    throw;
  } catch (const SqlError& error) {
    if (repairs.empty()) throw;
    throw theirs(error.what());
  }
  rules().lift_row_security();
  for (const ShadowedTable* table : repairs.empty() ? ShadowedTables() : dirty(all_tables())) {
    if (!server_.select_one(differing_images(*table)).empty()) throw theirs("its triggers changed the rows");
  }
  Named renewed = signatures(server_, changed);
  rules().force_row_security();
  clear_log(server_);
  finish(transaction);
  renewed.merge(manifest_.signatures);
  manifest_.signatures = std::move(renewed);
  refresh_views();
}

void PostgresSnapshot::finish(Transaction& transaction) {
  restore_large_objects(server_, saved_large_objects());
  const Texts stuck = sequences().restore(manifest_.counters);
  transaction.commit();
  if (!stuck.empty())
    throw irreversible(server_.address(),
                       fmt::format("the sequence {}. Grant the user UPDATE on it", join(stuck, " and ")));
}

/// Nothing can write to a materialized view but its query, which gives what it held only if it was fresh.
void PostgresSnapshot::refresh_views() {
  const auto changed = [&] {
    Texts views;
    for (const auto& [view, digest] : view_digests()) {
      if (manifest_.signatures.at(view) != digest) views.push_back(view);
    }
    return views;
  };
  // Views may rest on each other, so they are refreshed for as long as that helps.
  Texts views = changed();
  for (std::size_t before = SIZE_MAX; !views.empty() && views.size() < before; views = changed()) {
    before = views.size();
    for (const std::string& view : views)
      server_.execute("REFRESH MATERIALIZED VIEW " + view +
                      (manifest_.signatures.at(view).empty() ? " WITH NO DATA" : ""));
  }
  if (views.empty()) return;
  throw irreversible(server_.address(),
                     fmt::format("the materialized view {}, which was out of date. Refresh it before a run",
                                 join(views, " and ")));
}

}  // namespace runabout
