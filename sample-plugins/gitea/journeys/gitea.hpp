// What the steps share: who is there, and how to choose something to work on.
#pragma once

#include <runabout/runabout.hpp>

namespace gitea {

using runabout::Context;
using runabout::Journey;
using runabout::Step;
using runabout::Value;

/// Creates "ana", "ben", "cai" and "admin", and says how Gitea logs them in and turns them down.
/// `ctx.as(name)` sends an API token, and `ctx.as(name, "web")` a session cookie.
void add_people(Journey& journey);

struct Repository {
  Value id;
  std::string full_name;
  std::string keeper;  ///< Its owner, or else the founder of its organisation.

  std::string api(const std::string& rest = "") const { return "/api/v1/repos/" + full_name + rest; }
  std::string page(const std::string& rest = "") const { return "/" + full_name + rest; }
};

/// Or a pull request, which Gitea keeps as a kind of issue.
struct Issue {
  Value id;
  Value number;
  Repository repository;

  std::string api(const std::string& rest = "") const { return repository.api(path() + rest); }
  std::string page(const std::string& rest = "") const { return repository.page(path() + rest); }
  std::string path() const { return "/issues/" + std::to_string(number.integer()); }
};

// Each draws a row, one that meets the SQL condition if given. With none, the step ends with no effect.
Repository pick_repository(Context& ctx, const std::string& condition = "true");
Issue pick_issue(Context& ctx, const std::string& condition = "true");
std::string pick_person(Context& ctx);
std::string pick_organisation(Context& ctx);

/// A step that a trail may take any number of times, or never. `min-length` says how long trails are.
inline Step& may(Journey& journey, std::string_view name, runabout::Place place = runabout::Place()) {
  return journey.step(name, place).optional().repeatable().weight(4);
}

// The areas, a file each.
void add_issues(Journey& journey);
void add_labels(Journey& journey);
void add_milestones(Journey& journey);
void add_discussion(Journey& journey);
void add_pull_requests(Journey& journey);
void add_social(Journey& journey);
void add_repositories(Journey& journey);
void add_organisations(Journey& journey);
void add_races(Journey& journey);
void add_invariants(Journey& journey);

}  // namespace gitea
