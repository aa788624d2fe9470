#include "sql_store_test.hpp"

namespace runabout {
namespace {

class CopyTest : public SqlStoreTest {
 protected:
  static std::unique_ptr<Store> claim(const Address& address) {
    auto store = open_store(address, {});
    store->claim();
    return store;
  }
};
TEST_ON_EVERY_ENGINE(CopyTest);

TEST_P(CopyTest, AClaimKeepsOtherRunsOut) {
  const auto neighbours = database->neighbours();
  auto first = claim(database->address());
  EXPECT_THAT(error_of([&] { claim(database->address()); }), StartsWith("database_in_use"));
  first.reset();
  claim(database->address());
  EXPECT_EQ(database->neighbours(), neighbours);
}

TEST_P(CopyTest, CopiesAreEqualSeparateAndDroppedByALaterRun) {
  create_shop();
  const std::string original = dump(*app);
  auto held = claim(database->address());
  const Address first = held->copy(1);  // while the app is connected
  app.reset();
  runner.reset();
  const Address second = held->copy(2);
  {
    const auto writer = connect(first, 20s);
    EXPECT_EQ(dump(*writer), original);
    const auto copy = open_store(first, {});
    copy->save_found();
    copy->save_baseline();
    copy->watch();
    go_shopping(*writer);
    EXPECT_EQ(dump(*connect(second, 20s)), original);
    EXPECT_EQ(dump(*database->connect_as_owner()), original);
    copy->reset();
    EXPECT_EQ(dump(*writer), original);
  }
  held.reset();
  claim(database->address())->drop_copies();
  EXPECT_THAT(database->neighbours(), ElementsAre(database->address().path));
}

class SqliteCopyTest : public CopyTest {};
TEST_ON(SqliteCopyTest, Engine::sqlite);

TEST_P(SqliteCopyTest, AClaimCoversLinksAndFilesYetToBeMade) {
  const std::string& file = database->address().path;
  std::filesystem::create_symlink(file, file + "-link");
  const auto held = claim(database->address());
  EXPECT_THAT(error_of([&] { claim(Address::parse("sqlite:" + file + "-link")); }),
              StartsWith("database_in_use"));
  EXPECT_FALSE(std::filesystem::exists(claim(Address::parse("sqlite:" + file + "-new"))->copy(1).path));
}

class PostgresCopyTest : public CopyTest {};
TEST_ON(PostgresCopyTest, Engine::postgres);

TEST_P(PostgresCopyTest, CopiesKeepTheOwnerGrantsAndSettings) {
  app_runs(fmt::format(
      "ALTER DATABASE {0} SET search_path = \"A b\", public; REVOKE TEMP ON DATABASE {0} FROM PUBLIC",
      database->address().path));
  const auto administrator = claim(database->connect_as_administrator()->address());
  Address copy = database->address();
  copy.path = administrator->copy(1).path;
  const auto settings = [](Connection& connection) {
    return connection.select<3>(
        "SELECT datdba, has_database_privilege('public', oid, 'TEMP'), current_setting('search_path') "
        "FROM pg_database WHERE datname = current_database()");
  };
  EXPECT_EQ(settings(*connect(copy, 20s)), settings(*database->connect_as_owner()));
}

TEST_P(PostgresCopyTest, ACopyOfADatabaseInUseSortsAsItDoes) {
  Address original = database->address();
  original.path += "_icu";
  app_runs("CREATE DATABASE " + original.path + " TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'");
  const auto other_session = connect(original, 20s);
  EXPECT_EQ(connect(claim(original)->copy(1), 20s)->select_one("SELECT 'a' < 'B'"), "t");
}

class MysqlCopyTest : public CopyTest {};
TEST_ON(MysqlCopyTest, Engine::mysql);

TEST_P(MysqlCopyTest, RefusesToCopyCodeThatWouldWriteToTheOriginal) {
  app_runs("CREATE TABLE t (n int); CREATE PROCEDURE wipe() DELETE FROM " + database->address().path + ".t");
  EXPECT_THAT(error_of([&] { claim(database->address())->copy(1); }),
              HasSubstr("the procedure wipe names the database"));
}

}  // namespace
}  // namespace runabout
