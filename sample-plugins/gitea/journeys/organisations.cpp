// Organisations, which ana founds, with their teams, members and labels.
#include "gitea.hpp"

namespace gitea {
namespace {

Value pick_team(Context& ctx) {
  return ctx.pick_row(
      "SELECT user.name || '/' || team.name AS team, team.id, team.lower_name AS name, user.name AS "
      "organisation "
      "FROM team JOIN user ON user.id = org_id ORDER BY team.id");
}

void add_teams(Journey& journey) {
  may(journey, "create team").act([](Context& ctx) {
    auto organisation = pick_organisation(ctx);
    auto name = ctx.pick({"some", "all"});
    ctx.as("ana").post({"/api/v1/orgs/{}/teams", organisation}, {{"name", name},
                                                                 {"includes_all_repositories", name == "all"},
                                                                 {"units_map", {{"repo.issues", "write"}}}});
  });

  may(journey, "add team member").act([](Context& ctx) {
    auto team = pick_team(ctx);
    ctx.as("ana").put({"/api/v1/teams/{}/members/{}", team["id"], pick_person(ctx)});
  });

  // Removing the last owner is refused with a 500.
  may(journey, "remove team member").weight(2).act([](Context& ctx) {
    auto team = pick_team(ctx);
    ctx.as("ana").send(
        runabout::del({"/api/v1/teams/{}/members/{}", team["id"], pick_person(ctx)}).allow_error(500));
  });

  may(journey, "leave team by form").weight(1).act([](Context& ctx) {
    auto team = pick_team(ctx);
    ctx.as(pick_person(ctx), "web")
        .post_form({"/org/{}/teams/{}/action/leave", team["organisation"], team["name"]});
  });

  may(journey, "give team a repository").weight(2).act([](Context& ctx) {
    auto team = pick_team(ctx);
    ctx.as("ana").put({"/api/v1/teams/{}/repos/" + pick_repository(ctx).full_name, team["id"]});
  });

  may(journey, "delete team").weight(2).after("create team").act([](Context& ctx) {
    ctx.as("ana").del({"/api/v1/teams/{}", pick_team(ctx)["id"]});
  });
}

}  // namespace

void add_organisations(Journey& journey) {
  may(journey, "found organisation").weight(2).act([](Context& ctx) {
    ctx.as("ana").post("/api/v1/orgs", {{"username", "guild"}});
  });

  may(journey, "create organisation label").act([](Context& ctx) {
    ctx.as("ana").post({"/api/v1/orgs/{}/labels", pick_organisation(ctx)},
                       {{"name", "shared"}, {"color", "#0000aa"}});
  });

  may(journey, "follow organisation").weight(2).act([](Context& ctx) {
    auto organisation = pick_organisation(ctx);
    ctx.as(pick_person(ctx)).put({"/api/v1/user/following/{}", organisation});
  });

  add_teams(journey);

  // Removing the last owner is refused with a 500.
  may(journey, "remove member").weight(1).act([](Context& ctx) {
    auto organisation = pick_organisation(ctx);
    ctx.as("ana").send(
        runabout::del({"/api/v1/orgs/{}/members/{}", organisation, pick_person(ctx)}).allow_error(500));
  });

  // So is deleting an organisation that has repositories.
  may(journey, "delete organisation").act([](Context& ctx) {
    ctx.as("ana").send(runabout::del({"/api/v1/orgs/{}", pick_organisation(ctx)}).allow_error(500));
  });
}

}  // namespace gitea
