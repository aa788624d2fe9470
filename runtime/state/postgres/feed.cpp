#include "state/postgres/feed.hpp"

#include <algorithm>

#include "database/errors.hpp"
#include "state/postgres/log.hpp"
#include "state/postgres/relations.hpp"
#include "state/postgres/rewrite.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

constexpr int resets_between_vacuums = 50;

/// Whatever lives at a logged place was written by the trail. Less the log, it gives what was there.
Replacement undoing(const std::string& oid, const Relation& relation, bool keeps_keys) {
  const std::string live = "ONLY " + relation.quoted;
  const std::string present =
      fmt::format("t.ctid = ANY (ARRAY(SELECT place FROM runabout_feed.log WHERE relation = {}))", oid);
  const std::string wanted = fmt::format(R"(
      SELECT image FROM (
        SELECT image, sum(n) AS n FROM (
          SELECT {}, 1 FROM {} t WHERE {}
          UNION ALL SELECT image, -sign FROM runabout_feed.log WHERE relation = {}) e (image, n)
        GROUP BY image) s, generate_series(1, n))",
                                         relation.image, live, present, oid);
  return {relation.table, relation.quoted, live, present, wanted, keeps_keys};
}

class PostgresFeed final : public Feed {
 public:
  explicit PostgresFeed(std::unique_ptr<PostgresSnapshot> baseline)
      : baseline_(std::move(baseline)), server_(baseline_->connection()) {
    learn_tables();
  }

  Connection& connection() override { return server_; }

  std::vector<Drift> drifts(Connection& reader) override {
    if (!reader.in_transaction()) return read_drifts(reader);
    reader.execute("SAVEPOINT runabout_look");  // an error would spoil the journey's whole transaction
    try {
      std::vector<Drift> all = read_drifts(reader);
      reader.execute("RELEASE SAVEPOINT runabout_look");
      return all;
    } catch (const SqlError&) {
      reader.execute("ROLLBACK TO SAVEPOINT runabout_look");
      throw;
    }
  }

  Undone undo() override {
    versions_.clear();
    if (++resets_ % resets_between_vacuums == 0) server_.execute("VACUUM runabout_feed.log");
    const Attempt first = attempt(false);
    if (first == Attempt::done || (first == Attempt::wrong && attempt(true) == Attempt::done))
      return Undone::contents;
    const Undone undone = baseline_->restore();
    install_postgres_feed(*baseline_);
    learn_tables();
    return undone;
  }

 private:
  enum class Attempt { done, wrong, log_is_incomplete };

  void learn_tables() {
    relations_ = read_relations(*baseline_);
    unlogged_.clear();
    for (const ShadowedTable& table : baseline_->tables()) {
      if (!baseline_->rights(table).is_ours) unlogged_.push_back(&table);
    }
    newest_relation_ = newest_relation(server_);
    // A worker that died may have changed the schema.
    fingerprint_ = baseline_->schema_differs() ? "" : catalog_fingerprint(server_);
  }

  static std::string newest_relation(Connection& reader) {
    return reader.select_one("SELECT max(oid) FROM pg_class");
  }

  static Named written(Connection& reader) {
    return reader.select_pairs("SELECT relation, count(*) FROM runabout_feed.log GROUP BY relation");
  }

  std::vector<Drift> read_drifts(Connection& reader) {
    std::map<std::string, std::vector<std::string>> partitions;  // the written ones, by table
    Named versions;
    for (const auto& [oid, entries] : written(reader)) {
      const std::string& table = relations_.at(oid).table->name;
      partitions[table].push_back(oid);
      versions[table] += entries + ' ';
    }
    std::vector<Drift> all;
    for (const auto& [table, oids] : partitions) {
      if (!versions_.advance(table, versions[table])) continue;
      Drift& drift = all.emplace_back(*relations_.at(oids.front()).table);
      for (const std::string& oid : oids) add_logged_rows(reader, oid, drift);
    }
    const Named signatures = ShadowSnapshot::signatures(reader, unlogged_);
    for (const ShadowedTable* table : unlogged_) {
      const std::string& signature = signatures.at(table->quoted);
      const bool is_as_saved = signature == baseline_->manifest().signatures.at(table->quoted);
      if (versions_.advance(table->name, is_as_saved ? "" : signature))
        all.push_back(baseline_->drift(reader, *table));
    }
    if (newest_relation(reader) != newest_relation_)
      std::ranges::move(baseline_->new_tables(reader), std::back_inserter(all));
    return all;
  }

  void add_logged_rows(Connection& reader, const std::string& oid, Drift& drift) const {
    Texts cells;
    for (const Column& column : drift.table.columns) cells.push_back("r." + reader.quote(column.name));
    cells.emplace_back("s.n");
    Rows found = reader.query(fmt::format(R"(
        SELECT {} FROM (SELECT image, sum(sign) AS n FROM runabout_feed.log WHERE relation = {}
                        GROUP BY image HAVING sum(sign) <> 0) s, unnest(ARRAY[s.image::{}]) r
        ORDER BY s.image)",
                                          join(cells, ", "), oid, relations_.at(oid).quoted));
    for (Row& row : found.rows) {
      const std::int64_t count = std::get<std::int64_t>(row.back());
      row.pop_back();
      std::vector<Row>& side = count > 0 ? drift.gained : drift.lost;
      side.insert(side.end(), std::abs(count), row);
    }
  }

  /// With `unlinks`, rows are deleted and inserted rather than updated, which copes with unique values that
  /// changed places, but takes checking the foreign keys anew.
  Attempt attempt(bool unlinks) try {
    Transaction transaction(server_);
    // The lock waits for writers.
    server_.execute("SET LOCAL synchronous_commit = off; LOCK runabout_feed.log IN EXCLUSIVE MODE");
    server_.take_work_lock();
    if (catalog_fingerprint(server_) != fingerprint_ || !baseline_->dirty(unlogged_).empty())
      return Attempt::log_is_incomplete;

    if (const Named logged = written(server_); !logged.empty()) {
      if (!put_back(logged, unlinks)) return Attempt::wrong;
      server_.execute("DELETE FROM runabout_feed.log");
    }
    const std::string fingerprint = catalog_fingerprint(server_);
    baseline_->finish(transaction);
    fingerprint_ = fingerprint;
    return Attempt::done;
  } catch (const LockTimeout&) {
    throw;
  } catch (const SqlError&) {
    return Attempt::wrong;
  }

  bool put_back(const Named& logged, bool unlinks) {
    TableWork work;
    ShadowedTables refilled;
    std::vector<Replacement> replacements;
    Texts refilled_oids{"0"};
    std::string sortings;
    for (const auto& [oid, entries] : logged) {
      const Relation& relation = relations_.at(oid);
      const ShadowedTable* table = relation.table;
      if (relation.is_refilled) {
        if (work.refilled.insert(table->quoted).second) refilled.push_back(table);
        refilled_oids.push_back(oid);
        continue;
      }
      work.edited.insert(table->quoted);
      replacements.push_back(undoing(oid, relation, relation.is_referred_to && !unlinks));
      sortings += relation.sorting;
    }
    if (unlinks) work.unlinked = work.edited;
    baseline_->rules().run_without(
        work, refilling(*baseline_, refilled, replacing(server_, replacements)) + sortings);
    // Our triggers log the undo too, so all is well only if the log now sums to nothing.
    return server_
        .select_one(
            "SELECT 1 FROM runabout_feed.log WHERE relation <> ALL (:refilled) GROUP BY relation, image "
            "HAVING sum(sign) <> 0",
            {"{" + join(refilled_oids, ",") + "}"})
        .empty();
  }

  std::unique_ptr<PostgresSnapshot> baseline_;
  PostgresConnection& server_;
  std::map<std::string, Relation> relations_;
  ShadowedTables unlogged_;  // another user's, which we may not give triggers
  std::string fingerprint_;
  std::string newest_relation_;
  Versions versions_;
  int resets_ = 0;
};

}  // namespace

void install_postgres_feed(PostgresSnapshot& baseline) {
  install_log(baseline.connection());
  index_foreign_keys(baseline);
  sort_relations(baseline);
}

std::unique_ptr<Feed> postgres_feed(std::unique_ptr<PostgresSnapshot> baseline) {
  return std::make_unique<PostgresFeed>(std::move(baseline));
}

}  // namespace runabout
