// Whole repositories: collaborators, forks, visibility, transfers and deletion.
#include "gitea.hpp"

namespace gitea {
namespace {

void add_transfers(Journey& journey) {
  may(journey, "transfer repository").weight(2).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    auto owner = ctx.pick_row("SELECT name FROM user WHERE NOT is_admin ORDER BY id");
    ctx.as(repository.keeper).post(repository.api("/transfer"), {{"new_owner", owner["name"]}});
  });

  may(journey, "answer transfer").weight(2).act([](Context& ctx) {
    auto repository = pick_repository(ctx, "id IN (SELECT repo_id FROM repo_transfer)");
    auto recipient = ctx.pick_row(
        "SELECT iif(type = 0, name, 'ana') AS recipient FROM user JOIN repo_transfer ON recipient_id = "
        "user.id WHERE "
        "repo_id = ?",
        {repository.id});
    auto answer = runabout::post({repository.api("/transfer/{}"), ctx.pick({"accept", "reject"})});
    ctx.as(recipient[0].text()).send(answer.allow_error(500));  // if they have a repository of that name
  });
}

}  // namespace

void add_repositories(Journey& journey) {
  may(journey, "create repository").weight(1).act([](Context& ctx) {
    ctx.as(pick_person(ctx)).post("/api/v1/user/repos", {{"name", "garden"}});
  });

  may(journey, "add collaborator").weight(2).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(repository.keeper)
        .put({repository.api("/collaborators/{}"), pick_person(ctx)}, {{"permission", "write"}});
  });

  // One step is enough for this bug, so it would cut short the trails that lead to others.
  journey.known_failure("no owner is their own collaborator", "add collaborator");

  may(journey, "remove collaborator").weight(1).act([](Context& ctx) {
    auto repository = pick_repository(ctx, "id IN (SELECT repo_id FROM collaboration)");
    ctx.as(repository.keeper).del({repository.api("/collaborators/{}"), pick_person(ctx)});
  });

  may(journey, "fork").weight(2).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(pick_person(ctx)).post(repository.api("/forks"), Value::object());
  });

  may(journey, "change visibility").weight(2).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(repository.keeper).patch(repository.api(), {{"private", ctx.pick({true, false})}});
  });

  may(journey, "change visibility by form").weight(1).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(repository.keeper, "web").post_form(repository.page("/settings"), {{"action", "visibility"}});
  });

  add_transfers(journey);

  may(journey, "delete repository").weight(1).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(repository.keeper).del(repository.api());
  });
}

}  // namespace gitea
