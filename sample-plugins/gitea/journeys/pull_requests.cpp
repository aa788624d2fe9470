// Pull requests and their reviews.
#include "gitea.hpp"

namespace gitea {
namespace {

std::string pull_api(const Issue& pull, const std::string& rest) {
  return pull.repository.api("/pulls/" + std::to_string(pull.number.integer()) + rest);
}

Value pick_review(Context& ctx, const Issue& pull) {
  return ctx.pick_row("SELECT id FROM review WHERE issue_id = ? ORDER BY id", {pull.id})[0];
}

}  // namespace

void add_pull_requests(Journey& journey) {
  may(journey, "review").act([](Context& ctx) {
    auto pull = pick_issue(ctx, "is_pull");
    auto reviewer = ctx.as(pick_person(ctx));
    reviewer.post(
        pull_api(pull, "/reviews"),
        {{"event", ctx.pick({"COMMENT", "APPROVED", "REQUEST_CHANGES", "PENDING"})}, {"body", "Read it"}});
  });

  // Any review shows this bug, so it would cut short the trails that lead to others.
  journey.known_failure("issue.num_comments matches its source", "review");

  may(journey, "request review").weight(2).act([](Context& ctx) {
    auto pull = pick_issue(ctx, "is_pull");
    ctx.as(pull.repository.keeper)
        .post(pull_api(pull, "/requested_reviewers"), {{"reviewers", Value::list({pick_person(ctx)})}});
  });

  may(journey, "dismiss review").weight(1).act([](Context& ctx) {
    auto pull = pick_issue(ctx, "is_pull");
    ctx.as(pull.repository.keeper)
        .post({pull_api(pull, "/reviews/{}/dismissals"), pick_review(ctx, pull)}, {{"message", "Outdated"}});
  });

  // A request for a review cannot be deleted, and Gitea says so with a 500.
  may(journey, "delete review").weight(2).act([](Context& ctx) {
    auto pull = pick_issue(ctx, "is_pull");
    ctx.as("admin").send(
        runabout::del({pull_api(pull, "/reviews/{}"), pick_review(ctx, pull)}).allow_error(500));
  });

  // These two push to the repository, which takes as long as fifty other steps, so few trails get to them.
  const auto well_reviewed = [](Context& ctx) { return ctx.times_ran("review") >= 2; };

  may(journey, "merge").weight(1).at_most(1).when(well_reviewed).act([](Context& ctx) {
    auto pull = pick_issue(ctx, "is_pull AND NOT is_closed");
    ctx.as(pull.repository.keeper).post(pull_api(pull, "/merge"), {{"Do", "merge"}});
  });

  may(journey, "open pull request").weight(1).at_most(1).when(well_reviewed).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(pick_person(ctx))
        .post(repository.api("/pulls"), {{"title", "Again"}, {"head", "seeds"}, {"base", "main"}});
  });
}

}  // namespace gitea
