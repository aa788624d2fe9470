// People: their stars, watches, follows and blocks, and their leaving.
#include "gitea.hpp"

namespace gitea {

void add_social(Journey& journey) {
  may(journey, "star").act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(pick_person(ctx)).put("/api/v1/user/starred/" + repository.full_name);
  });

  may(journey, "watch").act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(pick_person(ctx)).put(repository.api("/subscription"));
  });

  may(journey, "star or watch by form").act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    auto person = ctx.as(pick_person(ctx), "web");
    person.post_form({repository.page("/action/{}"), ctx.pick({"star", "unstar", "watch", "unwatch"})});
  });

  may(journey, "subscribe to issue").weight(1).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    const std::string person = pick_person(ctx);
    ctx.as(person).put(issue.api("/subscriptions/" + person));
  });

  may(journey, "follow").act([](Context& ctx) {
    auto person = ctx.as(pick_person(ctx));
    person.put({"/api/v1/user/following/{}", pick_person(ctx)});
  });

  may(journey, "unfollow").weight(1).act([](Context& ctx) {
    auto person = ctx.as(pick_person(ctx));
    person.del({"/api/v1/user/following/{}", pick_person(ctx)});
  });

  may(journey, "block").weight(2).act([](Context& ctx) {
    auto person = ctx.as(pick_person(ctx));
    person.put({"/api/v1/user/blocks/{}", pick_person(ctx)});
  });

  may(journey, "unblock").weight(1).act([](Context& ctx) {
    auto block = ctx.pick_row(
        "SELECT blockee.name, blocker.name FROM user_blocking, user AS blockee, user AS blocker "
        "WHERE blockee.id = blockee_id AND blocker.id = blocker_id ORDER BY user_blocking.id");
    ctx.as(block[1].text()).del({"/api/v1/user/blocks/{}", block[0]});
  });

  // Without "purge", someone who still owns a repository cannot be deleted.
  may(journey, "delete user").weight(2).at_most(2).act([](Context& ctx) {
    ctx.as("admin").send(
        runabout::del("/api/v1/admin/users/cai").query("purge", ctx.pick({"false", "true"})));
  });
}

}  // namespace gitea
