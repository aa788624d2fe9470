// Journeys through the forum. Each passes in the order declared, even with every bug planted.
#include <runabout/runabout.hpp>

using runabout::Context;
using runabout::Journey;
using runabout::Path;

namespace {

Path post_path(Context& ctx, const std::string& rest = "") {
  return {"/posts/{}" + rest, ctx.integer("post")};
}

/// The members, the first three steps and the invariants that all the journeys share.
void start_with_a_post(Journey& journey) {
  for (const char* name : {"ana", "ben"}) journey.actor(name).header("X-Member", name);

  journey.step("found community").act([](Context& ctx) {
    auto community = ctx.as("ana").post("/communities", {{"name", "Gardening"}}).expect_status(201);
    ctx.remember("community", community.integer("/id"));
  });
  journey.step("draft").after("found community").act([](Context& ctx) {
    auto post = ctx.as("ana").post({"/communities/{}/posts", ctx.integer("community")}, {{"title", "Hello"}});
    ctx.remember("post", post.expect_status(201).integer("/id"));
  });
  journey.step("publish").after("draft").act(
      [](Context& ctx) { ctx.as("ana").post(post_path(ctx, "/publish")).expect_status(204); });

  journey.invariant(runabout::cached_column_matches(
      "communities", "post_count",
      "SELECT count(*) FROM posts WHERE community_id = communities.id AND deleted_at IS NULL"));
}

void add_replies(Journey& journey) {
  journey.step("reply").after("publish").repeatable().act(
      [](Context& ctx) { ctx.as("ben").post(post_path(ctx, "/replies"), {{"text", "Welcome"}}); });
  journey.step("delete reply").after("reply").repeatable().act([](Context& ctx) {
    auto reply = ctx.pick_row("SELECT id FROM replies WHERE post_id = ? ORDER BY id", {ctx.integer("post")});
    ctx.as("ben").del({"/replies/{}", reply["id"]});
  });

  journey.invariant(runabout::quota_balances("quotas", "replies_left", 3,
                                             "SELECT count(*) FROM replies WHERE member = quotas.member AND "
                                             "day = quotas.day AND deleted_at IS NULL"));
}

}  // namespace

RUNABOUT_JOURNEY("voting", journey) {
  start_with_a_post(journey);
  journey.step("vote").after("publish").repeatable(4).act([](Context& ctx) {
    auto voter = ctx.pick({"ana", "ben"});
    ctx.as(voter).put(post_path(ctx, "/vote"), {{"value", ctx.pick({1, -1})}}).expect_status(204);
  });

  journey.invariant(runabout::cached_column_matches(
      "posts", "score", "SELECT coalesce(sum(value), 0) FROM votes WHERE post_id = posts.id"));
}

RUNABOUT_JOURNEY("moderation", journey) {
  start_with_a_post(journey);
  journey.step("retitle").after("draft").act([](Context& ctx) {
    ctx.as("ana").patch(post_path(ctx), {{"title", "Hello again"}}).expect_status(204);
  });
  // The app may refuse any of these, depending on the order. The invariants judge what it accepts.
  for (const std::string action : {"pin", "lock", "unlock", "archive"}) {
    journey.step(action).after("publish").act(
        [action](Context& ctx) { ctx.as("ana").post(post_path(ctx, "/" + action)); });
  }

  journey.invariant(runabout::cached_column_matches(
      "communities", "pinned_title", "SELECT title FROM posts WHERE id = communities.pinned_post_id"));
  journey.invariant(runabout::legal_transitions("posts", "status",
                                                {{"draft", "published"},
                                                 {"published", "locked"},
                                                 {"locked", "published"},
                                                 {"published", "archived"},
                                                 {"locked", "archived"}},
                                                {"draft"}));
}

RUNABOUT_JOURNEY("replying", journey) {
  start_with_a_post(journey);
  add_replies(journey);
  journey.step("delete post").after("publish").act([](Context& ctx) {
    ctx.as("ana").del(post_path(ctx)).expect_status(204);
  });

  journey.invariant(runabout::deleted_parent_has_no_live_children("posts", "replies", "post_id"));
}

RUNABOUT_JOURNEY("overnight", journey) {
  start_with_a_post(journey);
  add_replies(journey);
  journey.step("wait a day").after("publish").act([](Context& ctx) { ctx.travel(std::chrono::days(1)); });
}
