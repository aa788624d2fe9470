// What gathers around an issue: comments, assignees, pins, dependencies and tracked time.
#include "gitea.hpp"

namespace gitea {
namespace {

void add_comments(Journey& journey) {
  may(journey, "comment").act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(pick_person(ctx)).post(issue.api("/comments"), {{"body", "See #1, @ben"}});
  });

  may(journey, "comment and close by form").weight(1).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper, "web")
        .post_form(issue.page("/comments"), {{"content", "Done"}, {"status", "close"}});
  });

  may(journey, "delete comment").weight(2).act([](Context& ctx) {
    auto issue = pick_issue(ctx, "num_comments > 0");
    auto comment =
        ctx.pick_row("SELECT id FROM comment WHERE issue_id = ? AND type = 0 ORDER BY id", {issue.id});
    ctx.as(issue.repository.keeper).del({issue.repository.api("/issues/comments/{}"), comment["id"]});
  });
}

void add_pins(Journey& journey) {
  // Pinning twice, or more than three, is refused with a 500.
  may(journey, "pin").weight(2).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper).send(runabout::post(issue.api("/pin")).allow_error(500));
  });

  may(journey, "unpin").weight(1).act([](Context& ctx) {
    auto issue = pick_issue(ctx, "issue.id IN (SELECT issue_id FROM issue_pin)");
    ctx.as(issue.repository.keeper).del(issue.api("/pin"));
  });
}

Value reference_to(const Issue& issue) {
  const std::string& name = issue.repository.full_name;
  const auto slash = name.find('/');
  return {{"owner", name.substr(0, slash)}, {"repo", name.substr(slash + 1)}, {"index", issue.number}};
}

void add_dependencies(Journey& journey) {
  // The API refuses a repeated or circular dependency with a 500.
  may(journey, "add dependency").weight(1).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper)
        .send(runabout::post(issue.api("/dependencies"), reference_to(pick_issue(ctx))).allow_error(500));
  });

  may(journey, "add dependency by form").weight(2).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper, "web")
        .post_form(issue.page("/dependency/add"), {{"newDependency", pick_issue(ctx).id}});
  });

  may(journey, "remove dependency by form").weight(1).act([](Context& ctx) {
    auto issue = pick_issue(ctx, "issue.id IN (SELECT issue_id FROM issue_dependency)");
    auto other =
        ctx.pick_row("SELECT dependency_id FROM issue_dependency WHERE issue_id = ? ORDER BY id", {issue.id});
    ctx.as(issue.repository.keeper, "web")
        .post_form(issue.page("/dependency/delete"),
                   {{"removeDependencyID", other[0]}, {"dependencyType", "blockedBy"}});
  });
}

void add_tracked_time(Journey& journey) {
  may(journey, "track time").weight(2).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper).post(issue.api("/times"), {{"time", ctx.random_int(1, 3600)}});
  });

  may(journey, "use stopwatch").weight(2).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper).post({issue.api("/stopwatch/{}"), ctx.pick({"start", "stop"})});
  });

  may(journey, "delete tracked time").weight(1).act([](Context& ctx) {
    auto issue = pick_issue(ctx, "issue.id IN (SELECT issue_id FROM tracked_time WHERE NOT deleted)");
    ctx.as(issue.repository.keeper).del(issue.api("/times"));
  });
}

}  // namespace

void add_discussion(Journey& journey) {
  may(journey, "assign").weight(2).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    const std::string& keeper = issue.repository.keeper;
    ctx.as(keeper).patch(issue.api(),
                         {{"assignees", ctx.random_bool() ? Value::list() : Value::list({keeper})}});
  });

  add_comments(journey);
  add_pins(journey);
  add_dependencies(journey);
  add_tracked_time(journey);
}

}  // namespace gitea
