// Labels of repositories, and putting those and an organisation's on issues.
#include "gitea.hpp"

namespace gitea {
namespace {

/// One of the repository's own, or of its organisation's.
Value pick_label(Context& ctx, const Repository& repository) {
  return ctx.pick_row(
      "SELECT label.name, label.id FROM label, repository "
      "WHERE repository.id = ? AND (repo_id = repository.id OR org_id = owner_id) ORDER BY label.id",
      {repository.id})["id"];
}

Value pick_two_labels(Context& ctx, const Repository& repository) {
  return Value::list({pick_label(ctx, repository), pick_label(ctx, repository)});
}

}  // namespace

void add_labels(Journey& journey) {
  // An issue can have only one of the exclusive labels whose names agree up to the slash.
  may(journey, "create label").weight(6).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    auto name = ctx.pick({"bug", "size/small", "size/large"});
    ctx.as(repository.keeper)
        .post(repository.api("/labels"),
              {{"name", name}, {"color", "#00aa00"}, {"exclusive", name != "bug"}});
  });

  may(journey, "add label").weight(6).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper)
        .post(issue.api("/labels"), {{"labels", Value::list({pick_label(ctx, issue.repository)})}});
  });

  may(journey, "replace labels").weight(2).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper)
        .put(issue.api("/labels"), {{"labels", pick_two_labels(ctx, issue.repository)}});
  });

  may(journey, "open issue with labels").weight(2).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(repository.keeper)
        .post(repository.api("/issues"), {{"title", "Moss"}, {"labels", pick_two_labels(ctx, repository)}});
  });

  may(journey, "change labels by form").act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    ctx.as(issue.repository.keeper, "web")
        .post_form(issue.repository.page("/issues/labels"),
                   {{"issue_ids", issue.id},
                    {"id", pick_label(ctx, issue.repository)},
                    {"action", ctx.pick({"attach", "detach", "clear"})}});
  });

  may(journey, "delete label").weight(1).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    auto label = ctx.pick_row("SELECT name, id FROM label WHERE repo_id = ? ORDER BY id", {repository.id});
    ctx.as(repository.keeper).del({repository.api("/labels/{}"), label["id"]});
  });
}

}  // namespace gitea
