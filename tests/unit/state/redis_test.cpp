#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstdlib>
#include <map>
#include <random>
#include <thread>

#include "fails_with.hpp"
#include "state/redis/connection.hpp"
#include "state/redis/store.hpp"
#include "support/child.hpp"

namespace runabout {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;

std::unique_ptr<Store> store_at(const std::string& url) { return redis_store(Address::parse(url), {}); }

int unused_port() {
  const Descriptor socket(::socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(socket.get(), generic, size) != 0 || ::getsockname(socket.get(), generic, &size) != 0)
    throw system_error("find a free port");
  return ntohs(address.sin_port);
}

TEST(RedisUrl, IsRefusedWithABadNumberOrAnOption) {
  for (const char* url :
       {"redis://h/x", "redis://h/-1", "redis://h/99999999999", "redis://h/0?ssl=1", "redis:///0"})
    EXPECT_THAT([&] { store_at(url); }, fails_with("bad_database_url")) << url;
}

/// Each test has a server of its own, since some flush it or cut its connections.
class RedisTest : public testing::Test {
 protected:
  using Listing = std::map<std::string, std::vector<std::string>>;

  void SetUp() override {
    ::setenv("XDG_STATE_HOME", state.path().c_str(), 1);
    start_server("");
    if (!app && !std::getenv("CI")) GTEST_SKIP() << "needs redis-server";
    ASSERT_TRUE(app) << log.tail(10);
  }

  void start_server(const std::string& settings) {
    app.reset();
    port = unused_port();
    log = OutputLog();
    server.emplace(
        Child::start({fmt::format("exec redis-server --bind 127.0.0.1 --port {} --save '' --databases 4 "
                                  "--requirepass secret {}",
                                  port, settings),
                      scratch.path()},
                     log.descriptor()));
    while (log.tail(3).find("Ready to accept") == std::string::npos) {
      if (server->wait(2ms)) return;
    }
    app.emplace(connect(url()));
    run({{"SET", "text", "a"}, {"RPUSH", "list", "a", "b"}, {"SET", "brief", "a", "EX", "1000"}});
  }

  std::string url(int number = 0) const {
    return fmt::format("redis://:secret@127.0.0.1:{}/{}", port, number);
  }
  static RedisConnection connect(const std::string& url) {
    return RedisConnection(RedisDatabase::at(Address::parse(url), 5s));
  }
  void run(const std::vector<RedisCommand>& commands) { app->call_all(commands); }
  std::int64_t size_of(int number) const { return connect(url(number)).call({"DBSIZE"}).number; }
  std::vector<std::string> look() { return store->look().keys; }

  /// As between two trails.
  void begin() {
    store = store_at(url());
    store->claim();
    store->save_found();
    store->save_baseline();
    store->watch();
    store->reset();
    before = listing(*app);
  }

  static Listing listing(RedisConnection& connection) {
    Listing all;
    for (const RedisReply& found : connection.call({"KEYS", "*"}).items) {
      const std::string& key = found.text;
      std::vector<std::string>& words = all[key];
      for (const RedisCommand& read : std::vector<RedisCommand>{{"MGET", key},
                                                                {"LRANGE", key, "0", "-1"},
                                                                {"SORT", key, "ALPHA"},
                                                                {"HGETALL", key},
                                                                {"ZRANGE", key, "0", "-1", "WITHSCORES"}}) {
        for (const RedisReply& item : connection.attempt(read).items) words.push_back(item.text);
      }
      words.emplace_back(connection.call({"TTL", key}).number < 0 ? "lasts" : "expires");
    }
    return all;
  }

  void meddle(std::mt19937& random) {
    const auto any = [&] { return "k\0\xff\n"s + std::to_string(random() % 8); };
    const std::vector<RedisCommand> commands{{"SET", any(), any()},
                                             {"DEL", any()},
                                             {"RPUSH", any(), any()},
                                             {"SADD", any(), any(), any()},
                                             {"HSET", any(), any(), any()},
                                             {"ZADD", any(), "1", any()},
                                             {"RENAME", any(), any()},
                                             {"EXPIRE", any(), "900"},
                                             {"PERSIST", any()},
                                             {"MOVE", any(), "1"},
                                             {"LPOP", any()}};
    app->attempt(random() % 100 == 0 ? RedisCommand{"FLUSHDB"} : commands[random() % commands.size()]);
  }

  void play_random_trails(int count) {
    std::mt19937 random(1);
    for (int action = 0; action < 20; ++action) meddle(random);
    begin();
    for (int trail = 0; trail < count; ++trail) {
      for (int action = 0; action < 5; ++action) meddle(random);
      Listing changed;
      std::ranges::set_symmetric_difference(before, listing(*app), std::inserter(changed, changed.end()));
      const std::vector<std::string> seen = look();
      for (const auto& [key, words] : changed) ASSERT_THAT(seen, testing::Contains(key)) << trail;
      meddle(random);
      store->reset();
      ASSERT_EQ(listing(*app), before) << trail;
      if (trail % 2) {
        ASSERT_THAT(look(), IsEmpty()) << trail;
      }
    }
  }

  TemporaryFolder state;
  TemporaryFolder scratch;
  OutputLog log;
  int port = 0;
  std::optional<Child> server;
  std::optional<RedisConnection> app;
  std::unique_ptr<Store> store;
  Listing before;
};

TEST_F(RedisTest, AJobThatWasTakenFromAStreamIsThereAgain) {
  run({{"XADD", "jobs", "*", "a", "b"}, {"XGROUP", "CREATE", "jobs", "workers", "0"}});
  begin();
  for (int trail = 0; trail < 2; ++trail) {
    EXPECT_FALSE(app->call({"XREADGROUP", "GROUP", "workers", "one", "STREAMS", "jobs", ">"}).is_null);
    EXPECT_THAT(look(), ElementsAre("jobs"));
    store->reset();
    EXPECT_THAT(look(), IsEmpty());
  }
}

TEST_F(RedisTest, ALookNamesWhatCameWentOrChanged) {
  begin();
  run({{"SET", "new", "a"}, {"DEL", "list"}, {"PERSIST", "brief"}, {"SET", "text", "a"}});
  EXPECT_THAT(look(), ElementsAre("brief", "list", "new"));
}

TEST_F(RedisTest, ALookIgnoresOtherDatabases) {
  begin();
  run({{"SET", "text", "b"}});
  look();
  connect(url(1)).call({"SET", "text", "c"});
  EXPECT_THAT(look(), IsEmpty());
}

TEST_F(RedisTest, ATrailCostsNoScan) {
  begin();
  run({{"CONFIG", "RESETSTAT"}, {"SET", "text", "b"}});
  look();
  store->reset();
  EXPECT_THAT(app->call({"INFO", "commandstats"}).text, Not(HasSubstr("scan")));
}

TEST_F(RedisTest, RestoringAValueInAnotherEncodingIsNoChange) {
  run({{"SADD", "set", "x", "3", "1", "2"}, {"SREM", "set", "x"}});
  begin();
  run({{"DEL", "set"}});
  store->reset();
  EXPECT_THAT(look(), IsEmpty());
}

TEST_F(RedisTest, TheFirstResetUndoesWhatCameBeforeWatching) {
  begin();
  run({{"SET", "early", "a"}});
  store->watch();
  store->reset();
  EXPECT_EQ(listing(*app), before);
}

TEST_F(RedisTest, AResetSurvivesFlushingAllAndLeavesOtherDatabasesAlone) {
  begin();
  run({{"FLUSHALL"}});
  connect(url(1)).call({"SET", "theirs", "a"});
  store->reset();
  EXPECT_EQ(std::pair(listing(*app), size_of(1)), std::pair(before, 1L));
}

TEST_F(RedisTest, AChangeIsSeenAfterTrackingWasLost) {
  begin();
  run({{"CLIENT", "KILL", "TYPE", "pubsub"}, {"SET", "new", "a"}});
  EXPECT_THAT(look(), ElementsAre("new"));
}

TEST_F(RedisTest, AChangeIsSeenWhereTrackingIsRefused) {
  run({{"ACL", "SETUSER", "default", "-subscribe"}});
  begin();
  run({{"SET", "new", "a"}});
  EXPECT_THAT(look(), ElementsAre("new"));
}

TEST_F(RedisTest, AResetRenewsAnUntouchedKeyThatHasAged) {
  run({{"PEXPIRE", "brief", "2000"}});
  const std::int64_t expiry = app->call({"PEXPIRETIME", "brief"}).number;
  begin();
  std::this_thread::sleep_for(250ms);
  store->reset();
  EXPECT_GT(app->call({"PEXPIRETIME", "brief"}).number, expiry);
}

TEST_F(RedisTest, PuttingBackReturnsToTheExpiryThatWasFound) {
  const std::int64_t expiry = app->call({"PEXPIRETIME", "brief"}).number;
  begin();
  run({{"DEL", "brief"}});
  std::this_thread::sleep_for(5ms);
  store->reset();
  store->put_back();
  EXPECT_EQ(app->call({"PEXPIRETIME", "brief"}).number, expiry);
}

TEST_F(RedisTest, IsPutBackUnderAnotherSpellingOfTheHost) {
  begin();
  run({{"FLUSHALL"}, {"SET", "new", "a"}});
  store_at(fmt::format("redis://default:secret@localhost:{}", port))->put_back();
  EXPECT_EQ(listing(*app), before);
}

TEST_F(RedisTest, NothingRemainsAfterDiscarding) {
  begin();
  store->discard();
  EXPECT_TRUE(fs::is_empty(state.path()));
}

TEST_F(RedisTest, ANewerSnapshotIsRefused) {
  write_file(state.path() / fmt::format("runabout/redis-localhost-{}-0/found", port), "runabout-redis 2\n");
  EXPECT_THAT([&] { store_at(url())->put_back(); }, fails_with("newer_snapshot"));
}

TEST_F(RedisTest, KeptChangesCanBeRunByTheClient) {
  begin();
  run({{"SET", "a \"b\"\\\0\xff"s, "\n"},
       {"RPUSH", "list", "c"},
       {"ZADD", "z", "1", "a", "2", "b"},
       {"HSET", "h", "a", "b"},
       {"EXPIRE", "h", "900"},
       {"SADD", "s", "a"},
       {"XADD", "x", "*", "a", "b"}});
  const Listing changed = listing(*app);
  store->keep_changes(scratch.path());
  store->put_back();
  run_command({fmt::format("redis-cli -p {} -a secret <keys.redis", port), scratch.path()}, 60s);
  EXPECT_EQ(listing(*app), changed);
}

TEST_F(RedisTest, ASecondRunIsKeptOutUntilTheFirstEnds) {
  begin();
  EXPECT_THAT([&] { store_at(url())->claim(); }, fails_with("database_in_use"));
  store.reset();
  EXPECT_NO_THROW(store_at(url())->claim());
}

TEST_F(RedisTest, AWrongPasswordIsNotShown) {
  EXPECT_THAT([&] { store_at(fmt::format("redis://:hunter2@127.0.0.1:{}", port))->claim(); },
              ThrowsMessage<Error>(Not(HasSubstr("hunter2"))));
}

TEST_F(RedisTest, ALostServerIsUnreachable) {
  begin();
  server->kill();
  EXPECT_THAT([&] { store->reset(); }, fails_with("database_unreachable"));
}

TEST_F(RedisTest, ACopyHasTheKeysAndAMarker) {
  begin();
  RedisConnection copy = connect(store->copy(1).spelled_url());
  ASSERT_EQ(copy.call({"DEL", "runabout:copy"}).number, 1);
  EXPECT_EQ(listing(copy), before);
}

TEST_F(RedisTest, ACopyPassesOverDatabasesThatAreFilledOrClaimed) {
  connect(url(3)).call({"SET", "theirs", "a"});
  const auto other = store_at(url(2));
  other->claim();
  EXPECT_EQ(store_at(url())->copy(1).path, "1");
}

TEST_F(RedisTest, ACopyReplacesTheEarlierOneOfItsNumber) {
  begin();
  const std::string first = store->copy(1).path;
  EXPECT_EQ(store->copy(1).path, first);
}

TEST_F(RedisTest, ACopyCanBeClaimedByItsRun) {
  begin();
  EXPECT_NO_THROW(redis_store(store->copy(1), {})->claim());
}

TEST_F(RedisTest, CopyingFailsOnceNoDatabaseIsFree) {
  begin();
  for (const int copy : {1, 2, 3}) store->copy(copy);
  EXPECT_THAT([&] { store->copy(4); }, fails_with("no_free_database"));
}

TEST_F(RedisTest, OnlyTheCopiesOfThisOriginalAreDroppedAfterAKill) {
  store_at(url())->copy(1);
  store_at(url(1))->copy(1);
  store_at(url())->drop_copies();
  EXPECT_EQ(std::pair(size_of(3), size_of(2)), std::pair(0L, 1L));
}

TEST_F(RedisTest, AgreesWithFullListingsUnderARandomWorkload) { play_random_trails(100); }

TEST_F(RedisTest, AgreesWithFullListingsOnAServerThatCannotTellExpiries) {
  start_server("--rename-command PEXPIRETIME ''");
  play_random_trails(20);
}

}  // namespace
}  // namespace runabout
