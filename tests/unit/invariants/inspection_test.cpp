#include <gtest/gtest.h>

#include "database_test.hpp"
#include "invariants/inspection.hpp"
#include "support/files.hpp"

namespace runabout {
namespace {

Value text(const char* characters) { return std::string(characters); }

Object soft_delete(const char* parent_deleted) {
  return {{"column", text("score")},
          {"parent", text("blogs")},
          {"deleted", text("deleted_at IS NOT NULL")},
          {"parent_deleted", text(parent_deleted)}};
}

class BuiltIn : public testing::Test {
 protected:
  BuiltIn() {
    const Path file = folder.path() / "app.db";
    write_file(file, "");
    database = connect(Address::parse("sqlite:" + file.string()), std::chrono::seconds(1));
    database->query(
        "CREATE TABLE posts (id INTEGER PRIMARY KEY, score INT, state TEXT);"
        "INSERT INTO posts VALUES (1, 2, 'draft'), (2, 3, 'draft')");
  }

  CheckResult look(InvariantKind kind, Object spec, const States& before = {}) {
    spec.push_back({"table", text("posts")});
    const Inspection inspection =
        prepare_inspection({.kind = kind, .spec = std::move(spec)}, *database, database->schema());
    return inspection.read(database->query(inspection.sql), before, false);
  }

  TemporaryFolder folder;
  std::unique_ptr<Connection> database;
};

TEST_F(BuiltIn, ACachedColumnNamesTheRowAndBothValues) {
  const CheckResult result =
      look(InvariantKind::cached_column, {{"column", text("score")}, {"source", text("SELECT 2")}});
  ASSERT_EQ(result.violations.size(), 1);
  EXPECT_EQ(result.violations[0].text, "posts id=2: score stored 3, expected 2");
}

TEST_F(BuiltIn, UniqueReportsEachGroupOnce) {
  EXPECT_EQ(look(InvariantKind::unique, {{"columns", List(1, text("state"))}}).violations.size(), 1);
}

TEST_F(BuiltIn, ATransitionMustFollowAnEdge) {
  const Object spec{{"state", text("state")}, {"edges", List(1, List{text("draft"), text("live")})}};
  const States before = look(InvariantKind::transitions, spec).states;
  database->query("UPDATE posts SET state = CASE id WHEN 1 THEN 'live' ELSE 'gone' END");
  const CheckResult result = look(InvariantKind::transitions, spec, before);
  ASSERT_EQ(result.violations.size(), 1);
  EXPECT_EQ(result.violations[0].key, "id=2");
}

TEST_F(BuiltIn, ChildrenThatCannotBeDeletedSoftlyAreLive) {
  database->query(
      "CREATE TABLE blogs (id INTEGER PRIMARY KEY, deleted_at); INSERT INTO blogs VALUES (2, NULL), (3, 1)");
  const CheckResult result = look(InvariantKind::soft_delete, soft_delete("deleted_at IS NOT NULL"));
  ASSERT_EQ(result.violations.size(), 1);
  EXPECT_EQ(result.violations[0].key, "id=2");
}

TEST_F(BuiltIn, AParentsConditionNeverReadsTheChildsColumn) {
  database->query("CREATE TABLE blogs (id INTEGER PRIMARY KEY); ALTER TABLE posts ADD deleted_at");
  EXPECT_THAT(error_of([&] { look(InvariantKind::soft_delete, soft_delete("deleted_at IS NOT NULL")); }),
              HasSubstr("blogs has no column deleted_at"));
  EXPECT_THAT(error_of([&] { look(InvariantKind::soft_delete, soft_delete("state = 'gone'")); }),
              HasSubstr("no such column: state"));
}

TEST_F(BuiltIn, AnIncompleteSpecIsRefused) { EXPECT_THROW(look(InvariantKind::cached_column, {}), Error); }

}  // namespace
}  // namespace runabout
