#include <limits>

#include "database_test.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

class ConnectionTest : public DatabaseTest {};
TEST_ON_EVERY_ENGINE(ConnectionTest);

TEST_P(ConnectionTest, KeepsValuesExact) {
  app_runs(fmt::format("CREATE TABLE t (i bigint, r double precision, s text, b $BLOB, d {}, n integer)",
                       per_engine("text", "decimal(30, 10)", "decimal(30, 10)")));
  const std::vector<Row> rows{
      {std::numeric_limits<std::int64_t>::min(), 0.1 + 0.2, "it's \\ :a ? 🧾" + std::string(300, 'x'),
       Blob{std::string("\0\xff\\x", 4) + std::string(70000, '\0')}, "12345678901234567890.0123456789",
       Value()},
      {std::numeric_limits<std::int64_t>::max(), 1e308, "", Blob{}, "-0.0000000001", 0}};
  for (const Row& row : rows)
    EXPECT_EQ(runner->query(dialect("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?)"), row).affected, 1);

  const Rows prepared = runner->query("SELECT * FROM t ORDER BY i");
  EXPECT_THAT(prepared.columns, ElementsAre("i", "r", "s", "b", "d", "n"));
  EXPECT_EQ(prepared.rows, rows);
  EXPECT_EQ(prepared.affected, 0);
  EXPECT_EQ(runner->query("SELECT 1; SELECT * FROM t ORDER BY i;").rows, rows);
}

TEST_P(ConnectionTest, SendsSqlAsWritten) {
  EXPECT_EQ(only_cell(runner->query("/* it's a:b */ SELECT '12:30'")), Value("12:30"));
  EXPECT_EQ(only_cell(runner->query(dialect("SELECT 1 = ?"), Row{1})), per_engine<Value>(1, true, 1));
  EXPECT_TRUE(runner->query(" ").rows.empty());
}

TEST_P(ConnectionTest, TellsBadSqlFromRefusedData) {
  app_runs("CREATE TABLE t (id integer PRIMARY KEY); INSERT INTO t VALUES (1)");
  const auto error = [&](std::string_view sql, const Row& values = {}) {
    return error_of([&] { runner->query(dialect(sql), values); });
  };
  EXPECT_THAT(error("SELEKT 1"), StartsWith("bad_sql"));
  EXPECT_THAT(error("SELECT nope FROM t"), AllOf(StartsWith("bad_sql"), HasSubstr("nope")));
  EXPECT_THAT(error("SELECT id FROM t WHERE id = ?"), HasSubstr("1 placeholder but was given 0 values"));
  EXPECT_THAT(error("SELECT id FROM t WHERE id = ?", {1, 2}), StartsWith("bad_sql"));
  EXPECT_THAT(error("SELECT id FROM t WHERE id = ?", Row{Value(List{})}), StartsWith("bad_sql"));
  EXPECT_THAT(error("DELETE FROM t WHERE id = ?; SELECT 1", {1}), StartsWith("bad_sql"));
  EXPECT_THAT(error(std::string_view("SELECT 1\0", 9)), StartsWith("bad_sql"));
  EXPECT_THAT(error("INSERT INTO t VALUES (?)", {1}), StartsWith("sql_failed"));
  EXPECT_THAT(error("SELECT 1; INSERT INTO t VALUES (1); SELECT 2"), StartsWith("sql_failed"));
  EXPECT_EQ(only_cell(runner->query("SELECT count(*) FROM t")), Value(1));
}

TEST_P(ConnectionTest, PreparedStatementsFollowTheSchemaAndOutnumberTheCache) {
  app_runs("CREATE TABLE t (a integer); INSERT INTO t VALUES (1)");
  runner->query("SELECT * FROM t");
  app_runs("ALTER TABLE t ADD b integer DEFAULT 2");
  EXPECT_THAT(runner->query("SELECT * FROM t").rows, ElementsAre(Row{1, 2}));
  for (int n = 0; n < 1100; ++n) ASSERT_EQ(only_cell(runner->query(fmt::format("SELECT {}", n))), Value(n));
}

TEST_P(ConnectionTest, ReadsTheSchema) {
  app_runs(R"(CREATE TABLE "b c" (x integer, y integer, z integer NOT NULL UNIQUE, PRIMARY KEY (y, x));
              CREATE TABLE a (id $ID, p integer, q integer, FOREIGN KEY (p, q) REFERENCES "b c" (y, x) ON DELETE CASCADE);
              CREATE VIEW v AS SELECT * FROM a)");
  const Schema schema = runner->schema();
  ASSERT_EQ(schema.tables.size(), 2);
  const Table& parent = *schema.find("b c");
  EXPECT_EQ(runner->query("SELECT * FROM " + parent.quoted).columns, parent.column_names());
  EXPECT_THAT(parent.key, ElementsAre("y", "x"));
  EXPECT_THAT(lower_case(parent.columns.at(2).type), StartsWith("int"));
  EXPECT_FALSE(parent.columns.at(2).nullable);
  EXPECT_THAT(parent.unique_indexes.at(0).columns, ElementsAre("z"));
  const Reference& reference = schema.find("a")->references.at(0);
  EXPECT_EQ(reference.parent, "b c");
  EXPECT_THAT(reference.columns, ElementsAre("p", "q"));
  EXPECT_THAT(reference.parent_columns, ElementsAre("y", "x"));
  EXPECT_TRUE(reference.cascades);
}

TEST_P(ConnectionTest, BindsTextsToOurOwnStatements) {
  app_runs("CREATE TABLE t (s text)");
  const std::string awkward = "it's \\ :a ? 🧾" + std::string(70, 'x');
  runner->execute("INSERT INTO t VALUES (:first), (:second), (NULL)", {awkward, "b"});
  EXPECT_THAT(runner->select_column("SELECT s FROM t"), ElementsAre(awkward, "b", ""));
  EXPECT_EQ(runner->select_one("SELECT count(*) FROM t WHERE s = :s", {awkward}), "1");
  EXPECT_THAT(error_of([&] { runner->execute("DELETE FROM nope"); }), StartsWith("bad_sql"));
}

TEST_P(ConnectionTest, RollsBackATransactionThatIsNotCommitted) {
  app_runs("CREATE TABLE t (n integer)");
  for (const bool commits : {false, true}) {
    Transaction transaction(*runner);
    runner->execute("INSERT INTO t VALUES (1)");
    if (commits) transaction.commit();
  }
  EXPECT_EQ(app_reads("SELECT count(*) FROM t"), Value(1));
}

TEST_P(ConnectionTest, NoticesWhatEndsItsTransaction) {
  app_runs("CREATE TABLE t (n integer)");
  const auto survives = [&](std::string_view sql) {
    runner->begin();
    runner->query(sql);
    const bool open = runner->still_in_transaction();
    runner->roll_back();
    return open;
  };
  EXPECT_TRUE(survives("INSERT INTO t VALUES (1); SAVEPOINT s; ROLLBACK TO SAVEPOINT s"));
  EXPECT_EQ(app_reads("SELECT count(*) FROM t"), Value(0));
  EXPECT_FALSE(survives("COMMIT"));
  EXPECT_FALSE(survives("COMMIT; BEGIN"));
  EXPECT_FALSE(survives(per_engine("ROLLBACK; BEGIN", "ROLLBACK AND CHAIN", "BEGIN")));
  EXPECT_EQ(survives("CREATE TABLE u (n integer)"), GetParam() != Engine::mysql);
}

TEST_P(ConnectionTest, NeverCreatesADatabaseOrShowsAPassword) {
  const auto before = database->neighbours();
  Address missing = database->address();
  missing.path += "x";
  EXPECT_THAT(
      error_of([&] { connect(missing, 1s); }),
      AllOf(StartsWith("database_unreachable"), Not(HasSubstr("ss/word")), Not(HasSubstr("ss%2Fword"))));
  EXPECT_EQ(database->neighbours(), before);
}

class SqliteConnectionTest : public DatabaseTest {};
TEST_ON(SqliteConnectionTest, Engine::sqlite);

TEST_P(SqliteConnectionTest, BlamesANewerVersionForASchemaThatItCannotRead) {
  app_runs(
      "CREATE VIEW report AS SELECT 1; PRAGMA writable_schema = ON; "
      "UPDATE sqlite_schema SET sql = 'CREATE VIEW report AS SELECT SOME DAY SOON'");
  app.reset();
  runner.reset();
  const auto error = [&] { return error_of([&] { database->connect_as_owner()->schema(); }); };
  EXPECT_THAT(error(),
              AllOf(HasSubstr("(report)"), HasSubstr("a newer version"), Not(HasSubstr("malformed"))));
  std::string bytes = read_file(database->address().path, 1 << 20);
  write_file(database->address().path, bytes.replace(96, 4, std::string("\x00\x2f\x4d\x60", 4)));
  EXPECT_THAT(error(), HasSubstr("The newer version 3.100 wrote"));
}

class ServerConnectionTest : public DatabaseTest {};
TEST_ON(ServerConnectionTest, Engine::postgres, Engine::mysql);

TEST_P(ServerConnectionTest, AnErrorAfterTheFirstRowHasItsText) {
  app_runs("CREATE TABLE t (n integer PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
  EXPECT_THAT(error_of([&] { runner->query("SELECT (SELECT n FROM t WHERE n <= o.n) FROM t o"); }),
              AllOf(StartsWith("sql_failed"), HasSubstr("more than")));
  EXPECT_EQ(only_cell(runner->query("SELECT count(*) FROM t")), Value(2));
}

TEST_P(ServerConnectionTest, ALostConnectionIsNoSqlError) {
  const std::string id = plain_text(
      only_cell(runner->query(per_engine("", "SELECT pg_backend_pid()", "SELECT connection_id()"))));
  app_runs(GetParam() == Engine::postgres ? "SELECT pg_terminate_backend(" + id + ", 10000)" : "KILL " + id);
  for (const char* sql : {"SELECT 1", "SELECT 1", "BEGIN"}) {
    EXPECT_THAT(error_of([&] { runner->query(sql); }), StartsWith("database_unreachable"));
  }
}

}  // namespace
}  // namespace runabout
