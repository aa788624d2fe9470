// Opening, closing, reopening and deleting issues.
#include "gitea.hpp"

namespace gitea {

void add_issues(Journey& journey) {
  may(journey, "open issue").weight(8).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(pick_person(ctx)).post(repository.api("/issues"), {{"title", "Weeds"}});
  });

  may(journey, "open issue by form").weight(2).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(pick_person(ctx), "web")
        .submit(repository.page("/issues/new"), "#new-issue", {{"title", "Slugs"}});
  });

  may(journey, "close or reopen issue").act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper).patch(issue.api(), {{"state", ctx.pick({"closed", "open"})}});
  });

  may(journey, "close or reopen issue by form").act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper, "web")
        .post_form(issue.repository.page("/issues/status"),
                   {{"issue_ids", issue.id}, {"action", ctx.pick({"close", "open"})}});
  });

  may(journey, "delete issue").weight(2).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper).del(issue.api());
  });

  may(journey, "delete issue by form").weight(1).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper, "web")
        .post_form(issue.repository.page("/issues/delete"), {{"issue_ids", issue.id}});
  });
}

}  // namespace gitea
