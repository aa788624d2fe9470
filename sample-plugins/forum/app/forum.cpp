#include "forum.hpp"

namespace forum {
namespace {

void require(bool allowed, const char* reason) {
  if (!allowed) throw Refusal(reason);
}

}  // namespace

const char* const Forum::schema = R"(
  CREATE TABLE IF NOT EXISTS communities (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, post_count INTEGER NOT NULL DEFAULT 0,
    pinned_post_id INTEGER, pinned_title TEXT);
  CREATE TABLE IF NOT EXISTS posts (
    id INTEGER PRIMARY KEY, community_id INTEGER NOT NULL, title TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'draft', score INTEGER NOT NULL DEFAULT 0, deleted_at TEXT);
  CREATE TABLE IF NOT EXISTS votes (
    post_id INTEGER NOT NULL, member TEXT NOT NULL, value INTEGER NOT NULL, PRIMARY KEY (post_id, member));
  CREATE TABLE IF NOT EXISTS replies (
    id INTEGER PRIMARY KEY, post_id INTEGER NOT NULL, member TEXT NOT NULL, text TEXT NOT NULL,
    day TEXT NOT NULL DEFAULT (date()), deleted_at TEXT);
  CREATE TABLE IF NOT EXISTS quotas (
    id INTEGER PRIMARY KEY, member TEXT NOT NULL, day TEXT NOT NULL,
    replies_left INTEGER NOT NULL DEFAULT 3, UNIQUE (member, day));
)";

Id Forum::found_community(const std::string& name) {
  return *db_.run("INSERT INTO communities (name) VALUES (?) RETURNING id", {name});
}

Id Forum::draft(Id community, const std::string& title) {
  const auto post = db_.run(
      "INSERT INTO posts (community_id, title) SELECT id, ? FROM communities WHERE id = ? RETURNING id",
      {title, community});
  require(post.has_value(), "there is no such community");
  recount_posts_beside(*post);
  return *post;
}

void Forum::retitle(Id post, const std::string& title) {
  require_live(post);
  db_.run("UPDATE posts SET title = ? WHERE id = ?", {title, post});
  if (planted(Bug::stale_pin)) return;
  db_.run("UPDATE communities SET pinned_title = ? WHERE pinned_post_id = ?", {title, post});
}

void Forum::pin(Id post) {
  require_live(post);
  require(!is(post, "draft"), "a draft cannot be pinned");
  db_.run(
      "UPDATE communities SET pinned_post_id = posts.id, pinned_title = posts.title "
      "FROM posts WHERE posts.id = ? AND posts.community_id = communities.id",
      {post});
}

void Forum::delete_post(Id post) {
  require_live(post);
  while (const auto reply =
             db_.run("SELECT id FROM replies WHERE post_id = ? AND deleted_at IS NULL", {post})) {
    db_.run("UPDATE replies SET deleted_at = datetime() WHERE id = ?", {*reply});
    if (!planted(Bug::lost_refund)) refund(*reply);
  }
  db_.run("UPDATE posts SET deleted_at = datetime() WHERE id = ?", {post});
  db_.run("UPDATE communities SET pinned_post_id = NULL, pinned_title = NULL WHERE pinned_post_id = ?",
          {post});
  recount_posts_beside(post);
}

void Forum::publish(Id post) {
  require(is(post, "draft"), "only a draft can be published");
  move(post, "published");
}

void Forum::lock(Id post) {
  require(is(post, "published"), "only a published post can be locked");
  move(post, "locked");
}

void Forum::unlock(Id post) {
  require(is(post, "locked") || (planted(Bug::unlock_archived) && is(post, "archived")),
          "the post is not locked");
  move(post, "published");
}

void Forum::archive(Id post) {
  require(is(post, "published") || is(post, "locked"), "only a published or locked post can be archived");
  move(post, "archived");
}

void Forum::vote(Id post, const std::string& member, std::int64_t value) {
  require_live(post);
  require(is(post, "published"), "the post is not open");
  require(value == 1 || value == -1, "a vote is 1 or -1");
  const auto earlier = db_.run("SELECT value FROM votes WHERE post_id = ? AND member = ?", {post, member});
  if (earlier == value) return;
  const std::int64_t withdrawn = planted(Bug::revote) ? 0 : earlier.value_or(0);
  db_.run("REPLACE INTO votes (post_id, member, value) VALUES (?, ?, ?)", {post, member, value});
  db_.run("UPDATE posts SET score = score + ? WHERE id = ?", {value - withdrawn, post});
}

Id Forum::reply(Id post, const std::string& member, const std::string& text) {
  if (!planted(Bug::reply_to_deleted)) require_live(post);
  require(is(post, "published"), "the post is not open");
  const Id reply = *db_.run("INSERT INTO replies (post_id, member, text) VALUES (?, ?, ?) RETURNING id",
                            {post, member, text});
  db_.run("INSERT OR IGNORE INTO quotas (member, day) SELECT member, day FROM replies WHERE id = ?", {reply});
  const auto left = db_.run(
      "UPDATE quotas SET replies_left = replies_left - 1 "
      "WHERE (member, day) = (SELECT member, day FROM replies WHERE id = ?) RETURNING replies_left",
      {reply});
  require(left >= 0, "no replies are left today");
  return reply;
}

void Forum::delete_reply(Id reply) {
  const auto deleted = db_.run(
      "UPDATE replies SET deleted_at = datetime() WHERE id = ? AND deleted_at IS NULL RETURNING id", {reply});
  require(deleted.has_value(), "there is no such reply");
  refund(reply);
}

void Forum::require_live(Id post) {
  require(db_.run("SELECT id FROM posts WHERE id = ? AND deleted_at IS NULL", {post}).has_value(),
          "there is no such post");
}

bool Forum::is(Id post, const std::string& status) {
  return db_.run("SELECT id FROM posts WHERE id = ? AND status = ?", {post, status}).has_value();
}

void Forum::move(Id post, const std::string& status) {
  require_live(post);
  db_.run("UPDATE posts SET status = ? WHERE id = ?", {status, post});
}

void Forum::recount_posts_beside(Id post) {
  const Id community = *db_.run("SELECT community_id FROM posts WHERE id = ?", {post});
  const auto count =
      planted(Bug::tenant_count)
          ? db_.run("SELECT count(*) FROM posts WHERE deleted_at IS NULL")
          : db_.run("SELECT count(*) FROM posts WHERE deleted_at IS NULL AND community_id = ?", {community});
  db_.run("UPDATE communities SET post_count = ? WHERE id = ?", {*count, community});
}

void Forum::refund(Id reply) {
  db_.run(planted(Bug::day_rollover)
              ? "UPDATE quotas SET replies_left = replies_left + 1 "
                "WHERE (member, day) = (SELECT member, date() FROM replies WHERE id = ?)"
              : "UPDATE quotas SET replies_left = replies_left + 1 "
                "WHERE (member, day) = (SELECT member, day FROM replies WHERE id = ?)",
          {reply});
}

}  // namespace forum
