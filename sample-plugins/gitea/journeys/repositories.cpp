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
        "SELECT iif(type = 0, name, 'ana') FROM user JOIN repo_transfer ON recipient_id = user.id WHERE "
        "repo_id = ?",
        {repository.id});
    ctx.as(recipient[0].text()).post({repository.api("/transfer/{}"), ctx.pick({"accept", "reject"})});
  });
}

}  // namespace

void add_repositories(Journey& journey) {
  may(journey, "add collaborator").weight(2).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(repository.keeper)
        .put({repository.api("/collaborators/{}"), ctx.pick(people)}, {{"permission", "write"}});
  });

  may(journey, "remove collaborator").weight(1).act([](Context& ctx) {
    auto repository = pick_repository(ctx, "id IN (SELECT repo_id FROM collaboration)");
    ctx.as(repository.keeper).del({repository.api("/collaborators/{}"), ctx.pick(people)});
  });

  may(journey, "fork").weight(2).act([](Context& ctx) {
    auto repository = pick_repository(ctx);
    ctx.as(ctx.pick(people)).post(repository.api("/forks"), Value::object());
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
