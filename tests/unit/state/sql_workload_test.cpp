// A seeded random workload, in which every look and every reset is checked against full dumps.
#include <random>
#include <set>

#include "sql_store_test.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

using Contents = std::map<std::string, std::multiset<std::string>>;

/// `teams` is small and has large children, `members` and `tasks` are large, and `events` has no key.
constexpr std::string_view schema = R"(
    CREATE TABLE teams (id integer PRIMARY KEY, code varchar(9) UNIQUE, place integer UNIQUE);
    CREATE TABLE members (id $ID, team integer, email varchar(20) UNIQUE, photo $BLOB, mentor bigint,
      FOREIGN KEY (team) REFERENCES teams (id) ON DELETE CASCADE ON UPDATE CASCADE,
      FOREIGN KEY (mentor) REFERENCES members (id) ON DELETE SET NULL);
    CREATE TABLE tasks (id $ID, owner bigint, score float, FOREIGN KEY (owner) REFERENCES members (id) ON DELETE CASCADE);
    CREATE TABLE badges (team integer, name varchar(9), level integer, PRIMARY KEY (team, name),
      FOREIGN KEY (team) REFERENCES teams (id) ON DELETE CASCADE ON UPDATE CASCADE) $CLUSTERED;
    CREATE TABLE events (kind integer, note varchar(9));
    CREATE TABLE scratch (id $ID, n integer);
    CREATE TABLE digits (d integer);
    INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9), (10);
    INSERT INTO teams SELECT d, $TEXT, d FROM digits;
    INSERT INTO members (team) SELECT CASE WHEN a.d + b.d = 0 THEN c.d END FROM digits a, digits b, digits c ORDER BY a.d, b.d, c.d;
    UPDATE members SET mentor = id - 1 WHERE id BETWEEN 2 AND 20;
    INSERT INTO tasks (owner) SELECT id FROM members ORDER BY id;
    INSERT INTO badges SELECT id, 'gold', 1 FROM teams;
    INSERT INTO events SELECT id % 5, NULL FROM members;
    INSERT INTO scratch (n) VALUES (1), (2))";

/// Each # becomes a small number.
const Texts writes{
    "INSERT INTO teams VALUES (1#, 'c#', 1#)",
    "UPDATE teams SET id = 1# WHERE id = #",
    "UPDATE teams SET code = 'C#' WHERE id = #",
    R"(UPDATE teams SET place = -1 WHERE place = 1; UPDATE teams SET place = 1 WHERE place = 2;
       UPDATE teams SET place = 2 WHERE place = -1)",
    "DELETE FROM teams WHERE id = #",
    "INSERT INTO members (team, email, mentor) VALUES (#, 'm#', #)",
    "UPDATE members SET email = 'm#', photo = 'a#' WHERE id = #",
    "UPDATE members SET team = #, mentor = # WHERE id = 1#",
    "DELETE FROM members WHERE id = #",
    "INSERT INTO tasks (owner, score) SELECT id, 0.1 * # FROM members WHERE team = #",
    "UPDATE tasks SET owner = #, score = score WHERE id = #",
    "UPDATE tasks SET score = score WHERE id = #",
    "DELETE FROM tasks WHERE owner = #",
    "INSERT INTO badges VALUES (#, 'it''s #', #)",
    "UPDATE badges SET name = 'GOLD' WHERE team = #",
    "INSERT INTO events VALUES (#, NULL), (#, 'n')",
    "DELETE FROM events WHERE note = 'n'",
    "UPDATE events SET note = 'u' WHERE kind = 1#",
    "INSERT INTO scratch (n) VALUES (#)",
    "BEGIN; INSERT INTO scratch (n) VALUES (#); DELETE FROM members WHERE id = #; ROLLBACK",
    R"(BEGIN; DELETE FROM tasks WHERE id = #;
       SAVEPOINT s; INSERT INTO tasks (owner) VALUES (#); ROLLBACK TO SAVEPOINT s; COMMIT)",
};

std::string as_text(const Row& row) {
  Texts cells;
  for (const Value& cell : row) cells.push_back(display(cell));
  return join(cells, ", ");
}

class WorkloadTest : public SqlStoreTest {
 protected:
  void create_schema() {
    if (GetParam() == Engine::sqlite) app_runs("PRAGMA foreign_keys = ON");
    app_runs(replace_all(replace_all(schema, "$CLUSTERED", per_engine("WITHOUT ROWID", "", "")), "$TEXT",
                         per_engine("'t' || d", "'t' || d", "concat('t', d)")));
  }

  void add_trigger() {
    app_runs(per_engine(
        "CREATE TRIGGER noted AFTER DELETE ON members BEGIN INSERT INTO events VALUES (9, 'left'); END",
        "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN INSERT INTO events "
        "VALUES (9, 'left'); RETURN NULL; END$$;"
        "CREATE TRIGGER noted AFTER DELETE ON members FOR EACH ROW EXECUTE FUNCTION note()",
        "CREATE TRIGGER noted AFTER DELETE ON members FOR EACH ROW INSERT INTO events VALUES (9, 'left')"));
  }

  Contents contents() {
    Contents all;
    for (const char* table : {"teams", "members", "tasks", "badges", "events", "scratch"}) {
      std::multiset<std::string>& rows = all[table];
      for (const Row& row : app_runs(std::string("SELECT * FROM ") + table).rows) rows.insert(as_text(row));
    }
    return all;
  }

  std::string random_write() {
    Texts all = writes;
    const auto own = per_engine<Texts>(
        {"REPLACE INTO members (email) VALUES ('m#')", "REPLACE INTO teams VALUES (#, 't#', #)",
         "UPDATE OR REPLACE teams SET place = # WHERE id = #",
         "INSERT INTO badges VALUES (#, 'gold', 1) ON CONFLICT DO UPDATE SET level = level + 1",
         "DELETE FROM scratch"},
        {"INSERT INTO badges VALUES (#, 'gold', 1) ON CONFLICT (team, "
         "name) DO UPDATE SET level = badges.level + 1",
         "TRUNCATE scratch RESTART IDENTITY"},
        {"REPLACE INTO members (email) VALUES ('m#')", "REPLACE INTO teams VALUES (#, 't#', #)",
         "INSERT IGNORE INTO members (email) VALUES ('m#')",
         "INSERT INTO badges VALUES (#, 'gold', 1) ON DUPLICATE KEY UPDATE level = level + 1",
         "TRUNCATE scratch"});
    all.insert(all.end(), own.begin(), own.end());
    std::string sql = all[random_() % all.size()];
    for (char& letter : sql) {
      if (letter == '#') letter = static_cast<char>('0' + random_() % 10);
    }
    return sql;
  }

  static void apply(const Delta& delta, Contents& known) {
    for (const TableChanges& table : delta.tables) {
      for (const auto& [before, after] : table.rows) {
        EXPECT_TRUE(before.empty() || known[table.table].extract(as_text(before)));
        if (!after.empty()) known[table.table].insert(as_text(after));
      }
    }
  }

  /// In any order of rows, which large tables do not keep on PostgreSQL.
  std::multiset<std::string> whole_dump() {
    const std::string text = dump(*app);
    const auto lines = split(text, '\n');
    return {lines.begin(), lines.end()};
  }

  void play() {
    const char* wanted = std::getenv("RUNABOUT_TEST_WORKLOAD_TRAILS");
    const std::int64_t trails = parse_integer(wanted ? wanted : "").value_or(30);
    start_run();
    const Contents baseline = contents();
    const std::multiset<std::string> saved = whole_dump();
    for (int trail = 0; trail < trails; ++trail) {
      Contents known = baseline;
      std::string history;
      for (auto steps = 1 + (random_() % 10); steps > 0; --steps) {
        const std::string sql = random_write();
        history += sql + '\n';
        if (error_of([&] { app_runs(sql); }) != "no error") app->roll_back();
        if (random_() % 4 == 0) continue;  // the next look must cover both
        apply(worker->look(), known);
        ASSERT_TRUE(known == contents()) << "in trail " << trail << ":\n" << history;
      }
      if (random_() % 10 == 0) start_worker();  // as after a crash
      worker->reset();
      ASSERT_TRUE(whole_dump() == saved) << "after trail " << trail << ":\n" << history;
    }
  }

 private:
  std::mt19937 random_{1};
};
TEST_ON_EVERY_ENGINE(WorkloadTest);

TEST_P(WorkloadTest, LooksAndResetsMatchFullDumps) {
  allow_triggers();
  create_schema();
  add_trigger();
  play();
}

class MysqlWorkloadTest : public WorkloadTest {};
TEST_ON(MysqlWorkloadTest, Engine::mysql);

TEST_P(MysqlWorkloadTest, SoTheyDoWithoutTheRightToMakeTriggers) {
  create_schema();
  database->connect_as_administrator()->query(
      fmt::format("REVOKE TRIGGER ON `{0}%`.* FROM {0}", database->address().user));
  play();
}

}  // namespace
}  // namespace runabout
