// Milestones, and the issues in them.
#include "gitea.hpp"

namespace gitea {
namespace {

Value pick_milestone(Context& ctx, const Repository& repository) {
  return ctx.pick_row("SELECT id FROM milestone WHERE repo_id = ? ORDER BY id", {repository.id})[0];
}

}  // namespace

void add_milestones(Journey& journey) {
  may(journey, "create milestone").act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(repository.keeper).post(repository.api("/milestones"), {{"title", "Spring"}});
  });

  may(journey, "create closed milestone").weight(1).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(repository.keeper).post(repository.api("/milestones"), {{"title", "Winter"}, {"state", "closed"}});
  });

  may(journey, "set milestone").act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper)
        .patch(issue.api(), {{"milestone", pick_milestone(ctx, issue.repository)}});
  });

  may(journey, "clear milestone by form").weight(1).act([](Context& ctx) {
    auto issue = pick_issue(ctx, "milestone_id > 0");
    ctx.as(issue.repository.keeper, "web")
        .post_form(issue.repository.page("/issues/milestone"), {{"issue_ids", issue.id}, {"id", 0}});
  });

  may(journey, "close or reopen milestone").weight(2).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    auto milestone = pick_milestone(ctx, repository);
    ctx.as(repository.keeper)
        .patch({repository.api("/milestones/{}"), milestone}, {{"state", ctx.pick({"closed", "open"})}});
  });

  may(journey, "close or reopen milestone by form").weight(2).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    auto milestone = pick_milestone(ctx, repository);
    ctx.as(repository.keeper, "web")
        .post_form({repository.page("/milestones/{}/{}"), milestone, ctx.pick({"close", "open"})});
  });

  may(journey, "delete milestone").weight(1).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(repository.keeper).del({repository.api("/milestones/{}"), pick_milestone(ctx, repository)});
  });
}

}  // namespace gitea
