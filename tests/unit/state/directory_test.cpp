#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <random>
#include <thread>

#include "database/sqlite/connection.hpp"
#include "fails_with.hpp"
#include "state/directory/store.hpp"
#include "support/child.hpp"
#include "support/tree.hpp"

namespace runabout {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

using Listing = std::map<std::string, std::string>;

Listing listing(const Path& path) {
  const std::optional<struct stat> status = status_of(path);
  if (!status) return {};
  std::string text = fmt::format("{:o} {} ", status->st_mode, status->st_uid);
  if (S_ISLNK(status->st_mode)) text += fs::read_symlink(path);
  if (S_ISREG(status->st_mode))
    text += fmt::format("{}.{} {}", status->st_mtime, status->st_mtim.tv_nsec, read_file(path, 1 << 20));
  Listing all{{"", text}};
  if (!S_ISDIR(status->st_mode)) return all;
  for (const Path& name : names_in(path)) {
    for (const auto& [below, what] : listing(path / name)) all["/" + name.string() + below] = what;
  }
  return all;
}

class DirectoryTest : public testing::Test {
 protected:
  DirectoryTest() { sh("mkdir -p up/deep/er outside; cd up; echo a >a; echo b >deep/b; ln -s a link"); }

  void sh(const std::string& line) { run_command({line, site.path()}, 60s); }
  std::unique_ptr<Store> open() { return directory_store(Address::of_directory("", root), options); }

  /// As between two trails.
  void begin() {
    store = open();
    store->claim();
    store->save_found();
    store->save_baseline();
    store->watch();
    store->reset();
    before = listing(root);
  }

  std::vector<std::string> look() {
    std::vector<std::string> paths = store->look().paths;
    for (std::string& path : paths) path.erase(0, root.native().size());
    return paths;
  }

  TemporaryFolder site;
  Path root = fs::canonical(site.path()) / "up";
  StoreOptions options{.lock_timeout = 20ms};
  std::unique_ptr<Store> store;
  Listing before;
};

TEST_F(DirectoryTest, ALookNamesWhatCameWentOrChanged) {
  begin();
  sh("cd up; echo x >>a; rm deep/b; mkdir new; touch new/c brief; rm brief");
  EXPECT_THAT(look(), ElementsAre("/a", "/deep/b", "/new", "/new/c"));
}

TEST_F(DirectoryTest, ALookNamesAChangeOnce) {
  begin();
  sh("echo x >>up/a");
  look();
  EXPECT_THAT(look(), IsEmpty());
}

TEST_F(DirectoryTest, ALookNamesWhatWentBackToTheBaseline) {
  begin();
  sh("touch up/new");
  look();
  sh("rm up/new");
  EXPECT_THAT(look(), ElementsAre("/new"));
}

TEST_F(DirectoryTest, TheFirstResetUndoesWhatCameBeforeWatching) {
  begin();
  sh("echo x >up/deep/b");
  store->watch();
  store->reset();
  EXPECT_EQ(listing(root), before);
}

TEST_F(DirectoryTest, AnEditThatKeepsSizeAndTimeIsUndone) {
  begin();
  sh("cp -p up/a stamp; echo A >up/a; touch -r stamp up/a");
  store->reset();
  EXPECT_EQ(listing(root), before);
}

TEST_F(DirectoryTest, AWriteIsUndoneUnderEveryNameOfTheFile) {
  sh("ln up/a up/deep/twin");
  begin();
  sh("echo x >>up/a");
  store->reset();
  EXPECT_EQ(listing(root), before);
}

TEST_F(DirectoryTest, AChangeIsSeenAfterTheQueueHasOverflowed) {
  const int capacity = std::stoi(read_file("/proc/sys/fs/inotify/max_queued_events", 100));
  if (capacity > 100'000) GTEST_SKIP() << "the queue is too long to fill";
  begin();
  for (int event = 0; event <= capacity; ++event)
    fs::permissions(root / (event % 2 ? "a" : "deep"), {}, fs::perm_options::add);
  sh("touch up/deep/er/late");
  EXPECT_THAT(look(), ElementsAre("/deep/er/late"));
}

TEST_F(DirectoryTest, AReplacedRootIsStillWatched) {
  begin();
  sh("rm -r up; mkdir up");
  store->reset();
  look();
  sh("touch up/deep/er/new");
  EXPECT_THAT(look(), ElementsAre("/deep/er/new"));
}

TEST_F(DirectoryTest, AFolderThatWasMovedOutDoesNotMisleadLaterLooks) {
  sh("mkdir up/moved");
  begin();
  sh("mv up/moved outside; ln -s deep up/moved");
  look();
  sh("mkdir outside/moved/er");
  look();
  sh("touch up/deep/er/new");
  EXPECT_THAT(look(), ElementsAre("/deep/er/new"));
}

TEST_F(DirectoryTest, WhatAClosedFolderHidIsUndone) {
  begin();
  sh("touch up/deep/new; chmod u-rwx up/deep");
  look();
  sh("chmod u+rwx up/deep");
  store->reset();
  EXPECT_EQ(listing(root), before);
}

TEST_F(DirectoryTest, AFolderThatTheAppRemovesDuringAResetIsNoError) {
  begin();
  for (int round = 0; round < 20; ++round) {
    for (int file = 0; file < 50; ++file) {
      fs::create_directories(root / "incoming" / std::to_string(file % 10));
      std::ofstream(root / "incoming" / std::to_string(file % 10) / std::to_string(file)) << file;
    }
    look();
    const std::jthread app([&] {
      std::error_code ignored;
      fs::remove_all(root / "incoming", ignored);
    });
    store->reset();
  }
  EXPECT_EQ(listing(root), before);
}

TEST_F(DirectoryTest, NoLinkIsFollowedOut) {
  sh("echo precious >outside/b");
  const Listing outside = listing(site.path() / "outside");
  begin();
  for (const char* escape :
       {"echo x >up/deep/b; rm -r up/deep; ln -s ../outside up/deep", "ln -sf ../outside/b up/a",
        "ln -f outside/b up/a", "rm -r up; ln -s outside up"}) {
    sh(escape);
    store->reset();
    EXPECT_EQ(std::pair(listing(root), listing(site.path() / "outside")), std::pair(before, outside))
        << escape;
  }
}

TEST_F(DirectoryTest, OneThatDidNotExistIsRemoved) {
  root = root / "missing/parent";
  begin();
  sh("mkdir -p up/missing/parent/new");
  store->reset();
  EXPECT_FALSE(fs::exists(root));
}

TEST_F(DirectoryTest, ASnapshotThatDisappearsTakesNoFilesWithIt) {
  begin();
  sh("rm -r up.runabout; touch up/a");
  before = listing(root);
  EXPECT_THAT([&] { store->reset(); }, ThrowsMessage<Error>(HasSubstr("has disappeared")));
  EXPECT_THAT([&] { store->put_back(); }, ThrowsMessage<Error>(HasSubstr("has disappeared")));
  EXPECT_EQ(listing(root), before);
}

TEST_F(DirectoryTest, ASecondRunIsKeptOut) {
  begin();
  EXPECT_THAT([&] { open()->claim(); }, fails_with("directory_in_use"));
}

TEST_F(DirectoryTest, ResetsToTheBaselineAndPutsBackWhatWasFound) {
  const Listing found = listing(site.path());
  begin();
  sh("touch up/set-up");
  store->save_baseline();
  store->watch();
  store->reset();
  ASSERT_TRUE(fs::exists(root / "set-up"));
  store.reset();
  open()->put_back();
  EXPECT_EQ(listing(site.path()), found);
}

TEST_F(DirectoryTest, PutsBackASnapshotOfTheFirstRelease) {
  before = listing(root);
  sh("mkdir -p up.runabout/found; cp -a up up.runabout/found/files; rm -r up/deep");
  open()->put_back();
  EXPECT_EQ(listing(root), before);
}

TEST_F(DirectoryTest, WhatIsSavedIsPrivate) {
  begin();
  EXPECT_EQ(fs::status(site.path() / "up.runabout/found").permissions(), fs::perms::owner_all);
}

TEST_F(DirectoryTest, KeepsTheFilesThatPuttingBackWouldLose) {
  begin();
  sh("echo x >up/deep/b; echo y >up/new; rm up/a");
  store->keep_changes(site.path() / "outside");
  EXPECT_THAT(listing(site.path() / "outside"), ElementsAre(testing::Key(""), testing::Key("/deep"),
                                                            testing::Key("/deep/b"), testing::Key("/new")));
}

TEST_F(DirectoryTest, ACopyHasTheSameOwnersAndModes) {
  sh("chmod 2750 up/deep; chown -hR 4321 up 2>/dev/null || :");
  EXPECT_EQ(listing(open()->copy(1).path), listing(root));
}

TEST_F(DirectoryTest, AnotherStoreInsideIsLeftToItself) {
  options.other_stores = {root / "app.db"};
  begin();
  sh("cd up; mkdir app.db.runabout; touch app.db app.db-wal app.db.runabout/lock");
  before = listing(root);
  EXPECT_THAT(look(), IsEmpty());
  store->put_back();
  EXPECT_EQ(listing(root), before);
}

TEST_F(DirectoryTest, ACopyHasAnotherStoresFileButNotItsSidecar) {
  options.other_stores = {root / "deep/er/app.db"};
  sh("cd up/deep/er; mkdir app.db.runabout; touch app.db");
  EXPECT_THAT(names_in(Path(open()->copy(1).path) / "deep/er"), ElementsAre("app.db"));
}

/// Does one of the things that an app might, to paths that often collide. Many attempts fail.
void meddle(const Path& root, std::mt19937& random) {
  const auto any_path = [&] {
    Path path = root;
    for (auto depth = 1 + (random() % 3); depth > 0; --depth)
      path /= std::array{"a", "b", "deep"}[random() % 3];
    return path;
  };
  const Path path = any_path();
  std::error_code ignored;
  const std::array<std::function<void()>, 7> actions{
      [&] { std::ofstream(path, std::ios::app) << random(); },
      [&] { fs::create_directories(path, ignored); },
      [&] { fs::remove_all(path, ignored); },
      [&] { fs::rename(path, any_path(), ignored); },
      [&] { fs::create_symlink("b", path, ignored); },
      [&] { fs::permissions(path, fs::perms(0700 + (random() % 64)), ignored); },
      [&] { fs::rename(path, root.parent_path() / "outside" / std::to_string(random()), ignored); }};
  actions[random() % actions.size()]();
}

TEST_F(DirectoryTest, AgreesWithFullListingsUnderARandomWorkload) {
  begin();
  std::mt19937 random(1);
  for (int trail = 0; trail < 100; ++trail) {
    Listing last = before;
    for (auto steps = random() % 5; steps > 0; --steps) {
      for (int action = 0; action < 6; ++action) meddle(root, random);
      const Listing current = listing(root);
      Listing changed;
      std::ranges::set_symmetric_difference(last, current, std::inserter(changed, changed.end()));
      const std::vector<std::string> seen = look();
      for (const auto& [path, what] : changed) ASSERT_THAT(seen, testing::Contains(path)) << trail;
      last = current;
    }
    meddle(root, random);
    store->reset();
    ASSERT_EQ(listing(root), before) << trail;
    if (trail % 2) {
      ASSERT_THAT(look(), IsEmpty()) << trail;
    }
  }
}

class InnerDatabase : public DirectoryTest, public testing::WithParamInterface<const char*> {
 protected:
  InnerDatabase() : app(create(file)) {}

  static std::unique_ptr<SqliteConnection> connect(const Path& path) {
    return std::make_unique<SqliteConnection>(Address{.path = path}, 1s);
  }

  static std::unique_ptr<SqliteConnection> create(const Path& path) {
    write_file(path, "");
    auto connection = connect(path);
    connection->query(
        fmt::format("PRAGMA journal_mode = {}; CREATE TABLE t (n); INSERT INTO t VALUES (1)", GetParam()));
    return connection;
  }

  static std::size_t rows(SqliteConnection& connection) {
    return connection.query("SELECT * FROM t").rows.size();
  }
  void write() { app->query("INSERT INTO t VALUES (2)"); }

  Path file = root / "app.db";
  std::unique_ptr<SqliteConnection> app;
};

INSTANTIATE_TEST_SUITE_P(Journal, InnerDatabase, testing::Values("DELETE", "PERSIST", "WAL"));

TEST_P(InnerDatabase, IsResetUnderAnAppThatHoldsItOpen) {
  begin();
  for (int trail = 0; trail < 3; ++trail) {
    write();
    ASSERT_EQ(rows(*connect(file)), 2);
    ASSERT_EQ(store->reset(), Undone::contents);
    ASSERT_EQ(rows(*app), 1);
  }
}

TEST_P(InnerDatabase, IsNamedInsteadOfItsCompanions) {
  begin();
  write();
  EXPECT_THAT(look(), ElementsAre("/app.db"));
}

TEST_P(InnerDatabase, IsNotChangedByAResetOrARead) {
  begin();
  write();
  store->reset();
  rows(*connect(file));
  EXPECT_THAT(look(), IsEmpty());
}

TEST_P(InnerDatabase, IsLeftByteForByteIfUntouched) {
  app.reset();
  const Listing found = listing(root);
  begin();
  store->put_back();
  EXPECT_EQ(listing(root), found);
}

TEST_P(InnerDatabase, IsCopiedWithAllThatWasCommitted) {
  write();
  EXPECT_EQ(rows(*connect(Path(open()->copy(1).path) / "app.db")), 2);
}

TEST_P(InnerDatabase, ComesBackIfDeleted) {
  begin();
  write();
  fs::remove(file);
  store->reset();
  EXPECT_EQ(rows(*connect(file)), 1);
}

TEST_P(InnerDatabase, ThatATrailMadeGoesAsAChangeOfStructure) {
  begin();
  const auto made = create(root / "deep/er/new.db");
  EXPECT_EQ(store->reset(), Undone::structure);
  EXPECT_THAT(names_in(root / "deep/er"), IsEmpty());
}

TEST_P(InnerDatabase, BlocksTheResetWhileInATransaction) {
  begin();
  write();
  app->query("BEGIN IMMEDIATE");
  EXPECT_THAT([&] { store->reset(); }, fails_with("reset_blocked"));
}

}  // namespace
}  // namespace runabout
