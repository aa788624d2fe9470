// Putting a database back as it was found, after a run that ended well or was killed.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "database/write_trap.hpp"
#include "sql_store_test.hpp"
#include "state/originals.hpp"
#include "state/server/manifest.hpp"

namespace runabout {
namespace {

namespace fs = std::filesystem;

class RecoveryTest : public SqlStoreTest {
 protected:
  /// Everything of ours in the database or beside it.
  Texts traces() {
    Texts found = app->select_column(
        per_engine("SELECT name FROM sqlite_schema",
                   "SELECT nspname FROM pg_namespace UNION SELECT tgname FROM pg_trigger UNION "
                   "SELECT relname FROM pg_class",
                   "SELECT trigger_name FROM information_schema.triggers WHERE trigger_schema = database() "
                   "UNION SELECT table_name FROM information_schema.tables WHERE table_schema = database()"));
    std::ranges::copy(database->neighbours(), std::back_inserter(found));
    std::erase_if(found, [](const std::string& name) {
      return !name.ends_with("runabout") && !name.starts_with("runabout");
    });
    return found;
  }
};
TEST_ON_EVERY_ENGINE(RecoveryTest);

TEST_P(RecoveryTest, ResetsGoToTheBaselineAndPuttingBackToWhatWasFound) {
  create_shop();
  const std::string as_found = dump(*app);
  EXPECT_FALSE(open()->found());
  open()->save_found();
  go_shopping(*app);
  open()->save_baseline();
  const std::string as_set_up = dump(*app);
  start_worker();
  app_runs("DELETE FROM audit");
  worker->reset();
  EXPECT_EQ(dump(*app), as_set_up);
  EXPECT_TRUE(open()->found().value().taken);

  open()->put_back();
  EXPECT_EQ(dump(*app), as_found);
  EXPECT_FALSE(open()->found());
  EXPECT_THAT(traces(), ElementsAre());
}

TEST_P(RecoveryTest, DiscardingKeepsTheRowsAndRemovesAllThatIsOurs) {
  create_shop();
  start_run();
  go_shopping(*app);
  const std::string changed = dump(*app);
  const auto trap = trap_write(*runner, "people", 1, 1ms);
  open()->discard();
  EXPECT_EQ(dump(*app), changed);
  EXPECT_THAT(traces(), ElementsAre());
}

TEST_P(RecoveryTest, KeepsWhatPuttingBackWouldRemove) {
  app_runs("CREATE TABLE t (id $ID, s varchar(20)); INSERT INTO t (s) VALUES ('early')");
  start_run();
  app_runs(
      "UPDATE t SET s = 'edited'; INSERT INTO t (s) VALUES ('added'); CREATE TABLE u (s text); "
      "INSERT INTO u VALUES ('apart')");
  const TemporaryFolder folder;
  open()->keep_changes(folder.path());
  EXPECT_THAT(read_file(*fs::directory_iterator(folder.path()), 1 << 20),
              AllOf(HasSubstr("edited"), HasSubstr("added"), HasSubstr("apart")));
}

TEST_P(RecoveryTest, ADatabaseIsEmptyUntilItHasARow) {
  EXPECT_TRUE(open()->is_empty());
  app_runs("CREATE TABLE a (n integer); CREATE TABLE b (n integer)");
  EXPECT_TRUE(open()->is_empty());
  app_runs("INSERT INTO b VALUES (NULL)");
  EXPECT_FALSE(open()->is_empty());
}

TEST_P(RecoveryTest, RefusesANewerFormat) {
  open()->save_found();
  const std::string& name = database->address().path;
  if (GetParam() == Engine::sqlite) {
    fs::rename(name + ".runabout/found.1", name + ".runabout/found.2");
  } else {
    app_runs(fmt::format(
        "UPDATE {} SET format = 2",
        per_engine<std::string>("", "runabout_found.manifest", name + "_runabout.runabout_notes")));
  }
  EXPECT_THAT(error_of([&] { open()->put_back(); }),
              AllOf(StartsWith("newer_snapshot"), HasSubstr("format 2")));
}

TEST_P(RecoveryTest, AnotherProcessRecoversFromAKillAtAnyMoment) {
  create_shop();
  const std::string before = dump(*app);
  const auto play = [&] {
    const auto held = open();
    held->claim();
    start_run();
    const auto connection = database->connect_as_owner();
    for (;;) {
      go_shopping(*connection);
      trap_write(*connection, "people", 1'000'000, 1ms)->remove();
      worker->reset();
    }
  };
  std::mt19937 random(1);
  for (int round = 0; round < 12; ++round) {
    app.reset();  // no connection may cross a fork
    runner.reset();
    const pid_t child = ::fork();
    if (child == 0) ::_exit(std::fputs(error_of(play).c_str(), stderr));
    std::this_thread::sleep_for(std::chrono::microseconds(random() % per_engine(60'000, 500'000, 900'000)));
    ::kill(child, SIGKILL);
    int status = 0;
    ::waitpid(child, &status, 0);
    ASSERT_TRUE(WIFSIGNALED(status));

    auto held = open();
    held->claim();
    held->put_back();
    held.reset();
    app = database->connect_as_owner();
    ASSERT_EQ(dump(*app), before) << "round " << round;
    ASSERT_THAT(traces(), ElementsAre()) << "round " << round;
  }
}

class ServerRecoveryTest : public RecoveryTest {};
TEST_ON(ServerRecoveryTest, Engine::postgres, Engine::mysql);

TEST_P(ServerRecoveryTest, ADamagedSnapshotCanBeDiscarded) {
  const auto table = per_engine<std::string>("", "runabout_found.manifest",
                                             database->address().path + "_runabout.runabout_notes");
  const StateSettings settings{.stores = {database->address()}};
  for (const char* body : {"{}", "{"}) {
    open()->save_found();
    app->execute("UPDATE " + table + " SET body = :body", {body});
    EXPECT_THAT(error_of([&] { Originals(settings).expect_clean(); }), HasSubstr("restore --discard"));
    EXPECT_THAT(Originals(settings).discard(), ElementsAre(HasSubstr("damaged")));
    EXPECT_THAT(traces(), ElementsAre());
  }
}

class SqliteRecoveryTest : public RecoveryTest {};
TEST_ON(SqliteRecoveryTest, Engine::sqlite);

TEST_P(SqliteRecoveryTest, ASnapshotIsPrivateAndBringsBackADeletedFile) {
  app_runs("CREATE TABLE t (n); INSERT INTO t VALUES (1)");
  start_run();
  const std::string& file = database->address().path;
  EXPECT_EQ(fs::status(file + ".runabout/found.1").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  app.reset();
  runner.reset();
  for (const char* suffix : {"", "-wal", "-shm"}) fs::remove(file + suffix);
  EXPECT_THAT(error_of([&] { worker->reset(); }), HasSubstr("deleted or replaced"));
  worker.reset();
  open()->put_back();
  EXPECT_EQ(database->connect_as_owner()->select_one("SELECT n FROM t"), "1");
}

class MysqlRecoveryTest : public RecoveryTest {};
TEST_ON(MysqlRecoveryTest, Engine::mysql);

TEST_P(MysqlRecoveryTest, ServesAnAccountLimitedToOneDatabase) {
  database->connect_as_administrator()->query(
      fmt::format("REVOKE ALL ON `{0}%`.* FROM {0}; GRANT ALL ON {0}.* TO {0}", database->address().user));
  app_runs("CREATE TABLE t (id $ID)");
  expect_exact_resets([&] { app_runs("INSERT INTO t VALUES ()"); });
  EXPECT_EQ(runner->schema().tables.size(), 1);
  open()->put_back();
  EXPECT_THAT(traces(), ElementsAre());
}

TEST_P(MysqlRecoveryTest, TouchesNothingIfItCouldNotMakeAViewAgain) {
  app_runs("CREATE TABLE t (n integer); INSERT INTO t VALUES (1)");
  database->connect_as_administrator()->query("CREATE VIEW theirs AS SELECT n FROM t");
  open()->save_found();
  database->connect_as_administrator()->query("DROP VIEW theirs; ALTER TABLE t ADD m integer");
  const std::string changed = dump(*app);
  EXPECT_THAT(error_of([&] { open()->put_back(); }), HasSubstr("view theirs is gone"));
  EXPECT_EQ(dump(*app), changed);
}

TEST_P(MysqlRecoveryTest, RefusesAtTheStartIfATriggerThatMustStayWouldSpoilARestore) {
  app_runs(
      "CREATE TABLE t (id $ID, n int); CREATE TABLE twin (id bigint PRIMARY KEY); CREATE TABLE ledger (n "
      "int);"
      "INSERT INTO t VALUES (1, 1); INSERT INTO twin VALUES (1)");
  for (const std::string trigger : {"BEFORE INSERT ON t FOR EACH ROW SET NEW.n = NEW.n + 1",
                                    "AFTER INSERT ON t FOR EACH ROW INSERT INTO twin VALUES (NEW.id)",
                                    "BEFORE DELETE ON ledger FOR EACH ROW SIGNAL SQLSTATE '45000'"}) {
    database->connect_as_administrator()->query("DROP TRIGGER IF EXISTS theirs; CREATE TRIGGER theirs " +
                                                trigger);
    const std::string before = dump(*app);
    EXPECT_THAT(error_of([&] { open()->save_found(); }),
                AllOf(StartsWith("unsupported_schema"), HasSubstr("whose triggers")))
        << trigger;
    open()->put_back();
    EXPECT_EQ(dump(*app), before);
    EXPECT_THAT(traces(), ElementsAre());
  }
}

TEST_P(MysqlRecoveryTest, DropsNoFunctionThatTheBinaryLogWouldKeepItFromMaking) {
  if (is_mariadb()) GTEST_SKIP() << "it keeps no binary log";
  const auto define = [&](int result) {
    database->connect_as_administrator()->query(fmt::format(
        "DROP FUNCTION IF EXISTS f; CREATE DEFINER = {} FUNCTION f() RETURNS int DETERMINISTIC RETURN {}",
        database->address().user, result));
  };
  define(1);
  open()->save_found();
  define(2);
  EXPECT_THAT(error_of([&] { open()->put_back(); }), HasSubstr("function f was altered"));
  EXPECT_EQ(app_reads("SELECT f()"), Value(2));
  allow_triggers();
  open()->put_back();
  EXPECT_EQ(app_reads("SELECT f()"), Value(1));
}

TEST_P(MysqlRecoveryTest, ReadsASnapshotOfTheFirstRelease) {
  app_runs("CREATE TABLE t (id $ID); INSERT INTO t VALUES (1)");
  // With a trigger that must stay, a restore goes on until the signatures match.
  database->connect_as_administrator()->query("CREATE TRIGGER theirs AFTER INSERT ON t FOR EACH ROW DO 1");
  open()->save_found();
  const std::string notes = database->address().path + "_runabout.runabout_notes";
  Manifest manifest = Manifest::decode(app->select_one("SELECT body FROM " + notes), database->address());
  manifest.taken.reset();
  manifest.signatures["`t`"] = "1 c4ca4238a0b923820dcc509a6f75849b";  // the count, and the MD5 of "1"
  app->execute("UPDATE " + notes + " SET body = :body", {manifest.encode()});
  app_runs("INSERT INTO t VALUES (2)");
  open()->put_back();
  EXPECT_THAT(app->select_column("SELECT id FROM t"), ElementsAre("1"));
}

TEST_P(MysqlRecoveryTest, SeesAChangeAtTheEndOfAVeryLongTable) {
  app_runs(
      "CREATE TABLE t (id int PRIMARY KEY, s varchar(16000)); "
      "INSERT INTO t WITH RECURSIVE s (n) AS (SELECT 1 UNION SELECT n + 1 FROM s WHERE n < 600) "
      "SELECT n, repeat('x', 16000) FROM s");
  open()->save_found();
  app_runs("UPDATE t SET s = 'changed' WHERE id = 600");
  open()->put_back();
  EXPECT_EQ(app_reads("SELECT length(s) FROM t WHERE id = 600"), Value(16000));
}

TEST_P(MysqlRecoveryTest, BringsBackTriggersThatAKilledRestoreDropped) {
  create_shop();
  const auto triggers = [&] {
    return app->select_column(
        "SELECT trigger_name FROM information_schema.triggers WHERE trigger_schema = database() ORDER BY 1");
  };
  const Texts before = triggers();
  for (const auto ending : {&Store::put_back, &Store::discard}) {
    open()->save_found();
    app_runs("UPDATE orders SET price = id + rand()");
    {
      // Having dropped the triggers, the restore stalls at the first lock it needs on a shadow's rows.
      const auto staller = database->connect_as_owner();
      const std::string side = database->address().path + "_runabout";
      staller->query("BEGIN");
      for (const std::string& table : app->select_column("SHOW TABLES FROM " + side + " LIKE '%found%'"))
        staller->query(fmt::format("SELECT * FROM {}.{} FOR UPDATE", side, table));
      const std::jthread restorer(
          [&] { EXPECT_THAT(error_of([&] { open()->put_back(); }), StartsWith("database_unreachable")); });
      std::string stalled;
      while (stalled.empty())
        stalled =
            app->select_one("SELECT id FROM information_schema.processlist WHERE info LIKE 'DELETE t FROM%'");
      app_runs("KILL " + stalled);
      EXPECT_THAT(triggers(), ElementsAre());
    }
    std::invoke(ending, open());
    EXPECT_EQ(triggers(), before);
  }
}

}  // namespace
}  // namespace runabout
