// What must hold in Gitea's database after every step.
#include "gitea.hpp"

namespace gitea {
namespace {

using namespace std::chrono_literals;

/// `table.column` is the number of those `rows`.
runabout::Invariant counts(const char* table, const char* column, const std::string& rows,
                           runabout::Place place = runabout::Place()) {
  return runabout::cached_column_matches(table, column, "SELECT count(*) FROM " + rows, place);
}

void add_counters(Journey& journey) {
  const std::string issues = "issue WHERE repo_id = repository.id AND NOT is_pull";
  const std::string pulls = "issue WHERE repo_id = repository.id AND is_pull";
  const std::string milestones = "milestone WHERE repo_id = repository.id";
  const std::string labelled = "issue_label JOIN issue ON issue.id = issue_id WHERE label_id = label.id";
  const std::string planned = "issue WHERE milestone_id = milestone.id";
  const std::string closed = " AND is_closed";

  for (const auto& counter : {
           counts("repository", "num_issues", issues),
           counts("repository", "num_closed_issues", issues + closed),
           counts("repository", "num_pulls", pulls),
           counts("repository", "num_closed_pulls", pulls + closed),
           counts("repository", "num_milestones", milestones),
           counts("repository", "num_closed_milestones", milestones + closed),
           counts("repository", "num_stars", "star WHERE repo_id = repository.id"),
           counts("repository", "num_forks", "repository AS fork WHERE fork.fork_id = repository.id"),
           counts("label", "num_issues", labelled),
           counts("label", "num_closed_issues", labelled + closed),
           counts("milestone", "num_issues", planned),
           counts("milestone", "num_closed_issues", planned + closed),
           // Type 0 is a comment, and 22 a review.
           counts("issue", "num_comments", "comment WHERE issue_id = issue.id AND type IN (0, 22)"),
           counts("user", "num_stars", "star WHERE uid = user.id"),
           counts("user", "num_followers", "follow WHERE follow_id = user.id"),
           counts("user", "num_following", "follow WHERE user_id = user.id"),
           counts("user", "num_repos", "repository WHERE owner_id = user.id"),
           counts("user", "num_members", "org_user WHERE org_id = user.id"),
           counts("user", "num_teams", "team WHERE org_id = user.id"),
           counts("team", "num_members", "team_user WHERE team_id = team.id"),
           counts("team", "num_repos", "team_repo WHERE team_id = team.id"),
       }) {
    journey.invariant(counter);
  }

  // Mode 2 is "do not watch". A new team member's watches are set after the response.
  journey.invariant(counts("repository", "num_watches", "watch WHERE repo_id = repository.id AND mode != 2"))
      .eventually(300ms);
  journey
      .invariant(runabout::cached_column_matches("milestone", "completeness",
                                                 "100 * num_closed_issues / num_issues"))
      .where("num_issues > 0");
}

/// The schema declares no foreign keys. Authors are left out: Gitea shows a deleted one as "Ghost".
void add_references(Journey& journey) {
  const auto refer_to = [&](const char* parent, const char* column,
                            std::initializer_list<const char*> children) {
    for (const char* child : children) {
      journey.invariant(runabout::no_orphans(child, column, parent)).where(std::string(column) + " > 0");
    }
  };

  refer_to("repository", "repo_id",
           {"access", "action", "branch", "collaboration", "issue", "issue_pin", "label", "milestone",
            "notification", "repo_transfer", "repo_unit", "star", "team_repo", "watch"});
  refer_to("repository", "fork_id", {"repository"});
  refer_to("repository", "base_repo_id", {"pull_request"});
  refer_to("repository", "redirect_repo_id", {"repo_redirect"});

  refer_to(
      "issue", "issue_id",
      {"comment", "issue_assignees", "issue_content_history", "issue_dependency", "issue_label", "issue_pin",
       "issue_user", "issue_watch", "notification", "pull_request", "review", "stopwatch", "tracked_time"});
  refer_to("issue", "dependency_id", {"issue_dependency"});
  refer_to("issue", "dependent_issue_id", {"comment"});
  refer_to("issue", "ref_issue_id", {"comment"});
  refer_to("label", "label_id", {"comment", "issue_label"});
  refer_to("milestone", "milestone_id", {"issue"});
  refer_to("comment", "comment_id", {"issue_content_history"});

  refer_to("user", "user_id", {"access", "collaboration", "follow", "issue_watch", "stopwatch", "watch"});
  refer_to("user", "uid", {"access_token", "email_address", "issue_user", "org_user", "star", "team_user"});
  refer_to("user", "org_id", {"label", "org_user", "team", "team_repo", "team_unit", "team_user"});
  refer_to("user", "owner_id", {"repository"});
  refer_to("user", "follow_id", {"follow"});
  refer_to("user", "assignee_id", {"issue_assignees"});
  refer_to("user", "blocker_id", {"user_blocking"});
  refer_to("user", "blockee_id", {"user_blocking"});
  refer_to("user", "recipient_id", {"repo_transfer"});
  refer_to("team", "team_id", {"team_repo", "team_unit", "team_user"});
}

/// Rules that Gitea enforces somewhere, in a form or in the API, and so should everywhere.
void add_rules(Journey& journey) {
  journey.invariant(runabout::unique_by("issue_assignees", {"issue_id", "assignee_id"}));
  journey
      .invariant(
          runabout::unique_by("pull_request", {"head_repo_id", "head_branch", "base_repo_id", "base_branch"}))
      .where("issue_id IN (SELECT id FROM issue WHERE NOT is_closed)")
      .named("one open pull request for a pair of branches");
  journey.invariant("no issue depends on itself", R"(
      SELECT issue_id FROM issue_dependency
      WHERE (dependency_id, issue_id) IN (SELECT issue_id, dependency_id FROM issue_dependency))");
  journey.invariant("one exclusive label of a scope on an issue", R"(
      SELECT issue_id FROM issue_label JOIN label ON label.id = label_id WHERE exclusive
      GROUP BY issue_id, substr(name, 1, instr(name, '/')) HAVING count(*) > 1)");
  journey.invariant("an issue's labels are its repository's or its owner's", R"(
      SELECT issue_id, label_id FROM issue_label JOIN label ON label.id = label_id
      JOIN issue ON issue.id = issue_id JOIN repository ON repository.id = issue.repo_id
      WHERE label.repo_id != repository.id AND label.org_id != owner_id)");
  journey.invariant("at most three pins",
                    "SELECT repo_id FROM issue_pin GROUP BY repo_id, is_pull HAVING count(*) > 3");
  journey.invariant(
      "nobody follows their blocker",
      "SELECT user_id FROM follow JOIN user_blocking ON blockee_id = user_id AND blocker_id = follow_id");
  journey.invariant("no owner is their own collaborator", R"(
      SELECT repo_id FROM collaboration JOIN repository ON repository.id = repo_id WHERE user_id = owner_id)");
  journey.invariant("a team's repositories are its organisation's", R"(
      SELECT team_id, repo_id FROM team_repo JOIN repository ON repository.id = repo_id WHERE org_id != owner_id)");
  journey.invariant("every organisation has an owner", R"(
      SELECT name FROM user WHERE type = 1 AND id NOT IN (
        SELECT team.org_id FROM team JOIN team_user ON team_id = team.id WHERE lower_name = 'owners'))");
}

}  // namespace

void add_invariants(Journey& journey) {
  add_counters(journey);
  add_rules(journey);
  add_references(journey);
}

}  // namespace gitea
