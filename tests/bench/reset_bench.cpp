// Times a reset against emptying and reseeding every table, on each engine that is available.
// Run it under tests/with-databases.sh. Arguments, if any, name the engines to measure.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "database/snapshot.hpp"
#include "scratch_database.hpp"

namespace runabout {
namespace {

constexpr int table_count = 100;
constexpr int hot_tables = 5;  ///< They hold half the rows, and are the ones that a trail writes to.

/// Each table refers to the one before it.
void create_schema(Connection& app, int rows) {
  const Engine engine = app.address().engine;
  const char* id = "INTEGER PRIMARY KEY AUTOINCREMENT";
  if (engine == Engine::postgres) id = "bigserial PRIMARY KEY";
  if (engine == Engine::mysql) id = "bigint AUTO_INCREMENT PRIMARY KEY";
  constexpr std::string_view numbers =
      "WITH RECURSIVE digits (d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM digits WHERE d < 199) "
      "SELECT a.d * 200 + b.d AS n FROM digits a, digits b";
  for (int table = 0; table < table_count; ++table) {
    const int share = rows / 2 / (table < hot_tables ? hot_tables : table_count - hot_tables);
    app.query(
        fmt::format("CREATE TABLE t{0} (id {1}, parent bigint, title varchar(80), amount decimal(12, 2),"
                    "                   FOREIGN KEY (parent) REFERENCES t{2} (id));"
                    "CREATE INDEX t{0}_parent ON t{0} (parent);"
                    "INSERT INTO t{0} (parent, title, amount) SELECT 1, 'a title of ordinary length', n FROM "
                    "({3}) x WHERE n < {4}",
                    table, id, std::max(table - 1, 0), numbers, share));
  }
}

/// From the tables seedN and with no foreign key checked: the fastest way, which on PostgreSQL takes a
/// superuser.
std::string reseed_script(Engine engine) {
  std::string empty;
  std::string fill;
  for (int table = 0; table < table_count; ++table) {
    if (engine == Engine::sqlite) empty += fmt::format("DELETE FROM t{};", table);
    if (engine == Engine::postgres) empty += fmt::format("{} t{}", table == 0 ? "TRUNCATE" : ",", table);
    if (engine == Engine::mysql) empty += fmt::format("TRUNCATE t{};", table);
    fill += fmt::format("INSERT INTO t{0} SELECT * FROM seed{0};", table);
  }
  if (engine == Engine::sqlite) return "BEGIN;" + empty + "DELETE FROM sqlite_sequence;" + fill + "COMMIT";
  if (engine == Engine::mysql) return "SET foreign_key_checks = 0;" + empty + "BEGIN;" + fill + "COMMIT";
  for (int table = 0; table < table_count; ++table) {
    fill += fmt::format("SELECT setval('t{0}_id_seq', max(id)) FROM t{0};", table);
  }
  return "SET session_replication_role = replica;" + empty + ";" + fill;
}

/// Inserts into every hot table, and also updates and deletes in the first `rewritten` of them.
void play_trail(Connection& app, int rewritten) {
  for (int table = 0; table < hot_tables; ++table) {
    for (int row = 0; row < 5; ++row)
      app.query(fmt::format("INSERT INTO t{} (parent, title) VALUES (1, 'new')", table));
    if (table >= rewritten) continue;
    app.query(fmt::format("UPDATE t{0} SET amount = amount + 1 WHERE id = 7; DELETE FROM t{0} WHERE id = 9",
                          table));
  }
}

struct Case {
  std::function<void()> prepare;
  std::function<void()> timed;
  std::vector<Duration> times;

  double median_ms() {
    std::ranges::sort(times);
    return 1000 * in_seconds(times[times.size() / 2]);
  }
};

void measure(Engine engine, int rows, int rounds) {
  // Each method has a database of its own, or one would find every table dirtied by the other.
  const ScratchDatabase restored(engine);
  const ScratchDatabase reseeded(engine);
  const auto app = restored.connect_as_owner();
  const auto reseeder = reseeded.connect_as_administrator();
  create_schema(*app, rows);
  create_schema(*reseeder, rows);
  for (int table = 0; table < table_count; ++table) {
    reseeder->query(fmt::format("CREATE TABLE seed{0} AS SELECT * FROM t{0}", table));
  }
  const std::string script = reseed_script(engine);
  const auto snapshot = take_snapshot(*app, SnapshotKind::found);
  const auto restore = [&] { snapshot->restore(); };

  std::vector<Case> cases{
      {[&] { play_trail(*reseeder, 2); }, [&] { reseeder->query(script); }},
      {[&] { play_trail(*app, 2); }, restore},
      {[&] { play_trail(*app, 0); }, restore},
      {[&] { play_trail(*app, hot_tables); }, restore},
      {restore, restore},
      {[&] { play_trail(*app, 0); }, [&] { snapshot->schema_differs(); }},
  };
  for (int round = 0; round <= rounds; ++round) {
    for (Case& one : cases) {
      one.prepare();
      const Instant start = now();
      one.timed();
      if (round > 0) one.times.push_back(now() - start);
    }
    restore();
    if (snapshot->rows_differ()) throw std::runtime_error("the reset left a difference");
  }
  fmt::print("| {} | {} |", engine_name(engine), rows);
  for (Case& one : cases) fmt::print(" {:.3f} |", one.median_ms());
  fmt::print(" {:.1f} |\n", cases[0].median_ms() / cases[1].median_ms());
  std::fflush(stdout);
}

}  // namespace
}  // namespace runabout

int main(int argc, char** argv) try {
  using namespace runabout;
  const std::vector<std::string> named(argv + 1, argv + argc);
  std::puts(
      "Median ms. A trail inserts into 5 of 100 tables; a mixed one also updates and deletes in 2 of "
      "those.\n\n"
      "| Engine | Rows | Reseed all | Mixed trail | Only inserts | All 5 mixed | No writes | Schema check | "
      "Reseed / mixed |\n"
      "| --- | --- | --- | --- | --- | --- | --- | --- | --- |");
  for (const Engine engine : {Engine::sqlite, Engine::postgres, Engine::mysql}) {
    if (named.empty() ? !ScratchDatabase::is_available(engine)
                      : std::ranges::count(named, engine_name(engine)) == 0)
      continue;
    measure(engine, 1000, 15);
    measure(engine, 200'000, 5);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
