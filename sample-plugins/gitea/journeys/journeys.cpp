// Each journey mixes the few areas that act on the same rows. All are held to the same invariants.
#include "gitea.hpp"

using namespace gitea;

namespace {

/// Every trail starts with three people and ana's repository "garden".
void start_with_a_repository(Journey& journey, bool with_a_commit = false) {
  add_people(journey);
  add_invariants(journey);
  journey.set_up([=](Context& ctx) {
    ctx.as("ana")
        .post("/api/v1/user/repos", {{"name", "garden"}, {"auto_init", with_a_commit}})
        .expect_status(201);
  });
}

/// Posts to the API as ana before the first trail, to have something to work on from the first step.
void start_with(Journey& journey, const std::string& path, const Value& body) {
  journey.set_up([=](Context& ctx) { ctx.as("ana").post("/api/v1" + path, body).expect_accepted(); });
}

void start_with_a_branch(Journey& journey) {
  start_with_a_repository(journey, /*with_a_commit=*/true);
  start_with(journey, "/repos/ana/garden/contents/seeds.txt",
             {{"content", "YmFzaWw="}, {"new_branch", "seeds"}});
}

}  // namespace

RUNABOUT_JOURNEY("planning", journey) {
  start_with_a_repository(journey);
  add_issues(journey);
  add_labels(journey);
  add_milestones(journey);
}

RUNABOUT_JOURNEY("reviewing", journey) {
  start_with_a_branch(journey);
  start_with(journey, "/repos/ana/garden/pulls", {{"title", "Seeds"}, {"head", "seeds"}, {"base", "main"}});
  add_issues(journey);
  add_discussion(journey);
  add_pull_requests(journey);
}

RUNABOUT_JOURNEY("community", journey) {
  start_with_a_repository(journey);
  start_with(journey, "/repos/ana/garden/issues", {{"title", "Weeds"}});
  add_social(journey);
  add_repositories(journey);
}

RUNABOUT_JOURNEY("organisations", journey) {
  start_with_a_repository(journey);
  start_with(journey, "/orgs", {{"username", "club"}});
  start_with(journey, "/orgs/club/repos", {{"name", "tools"}});
  start_with(journey, "/repos/club/tools/issues", {{"title", "Rust"}});
  add_organisations(journey);
  add_labels(journey);
  add_repositories(journey);
}

RUNABOUT_JOURNEY("races", journey) {
  start_with_a_branch(journey);
  start_with(journey, "/repos/ana/garden/issues", {{"title", "Weeds"}});
  add_races(journey);
}
