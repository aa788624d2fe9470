// Two people work on a Redmine project through its HTML forms, as a browser would send them.
#include <runabout/runabout.hpp>

using runabout::Client;
using runabout::Context;
using runabout::Journey;
using runabout::Response;
using runabout::Value;

namespace {

constexpr const char* password = "sample-password";
constexpr int manager_role = 3;

Client someone(Context& ctx) { return ctx.as(ctx.pick({"ana", "ben"})); }

Value pick_issue(Context& ctx) { return ctx.pick_row("SELECT id FROM issues ORDER BY id")["id"]; }

Response edit(const Client& editor, const Value& issue, const Value& changes) {
  return editor.submit({"/issues/{}/edit", issue}, "#issue-form", changes);
}

/// By the app's clock.
std::string date_in(Context& ctx, std::int64_t days) {
  const auto time = ctx.now() + std::chrono::days(days);
  return ctx.query_value("SELECT date(?, 'unixepoch')", {time.time_since_epoch().count()}).text();
}

/// Redmine turns a form down with a 200 and an error in the page.
runabout::Verdict judge(const Response& response) {
  const Value errors = response.select_all("#errorExplanation, .conflict, #flash_error");
  return errors.empty() ? runabout::Verdict() : runabout::rejected(errors[0].text());
}

void create_project(Context& ctx) {
  ctx.execute("UPDATE users SET must_change_passwd = 0 WHERE login = 'admin'");
  const Client admin = ctx.as("admin");
  admin
      .submit("/projects/new", "#new_project",
              {{"project[name]", "Garden"}, {"project[identifier]", "garden"}})
      .expect_status(302);

  for (const std::string name : {"ana", "ben"}) {
    const Response user = admin.submit("/users/new", "#new_user",
                                       {{"user[login]", name},
                                        {"user[firstname]", name},
                                        {"user[lastname]", "Gardener"},
                                        {"user[mail]", name + "@example.com"},
                                        {"user[password]", password},
                                        {"user[password_confirmation]", password}});
    admin
        .post_form("/projects/garden/memberships",
                   {{"membership[user_ids][]", user.location_id()}, {"membership[role_ids][]", manager_role}})
        .expect_status(302);
    ctx.as(name).log_in();
  }
}

void add_people(Journey& journey) {
  journey.form_guard("web", "/login", "username", "password");
  journey.csrf(runabout::Csrf::meta("csrf-token").field("authenticity_token").header("X-CSRF-Token"));
  journey.judge(judge);

  journey.actor("admin").login("web", "admin", "admin");
  for (const char* name : {"ana", "ben"}) journey.actor(name).login("web", name, password);
  journey.set_up(create_project);
}

void add_issues(Journey& journey) {
  journey.step("open issue").act([](Context& ctx) {
    someone(ctx)
        .submit("/projects/garden/issues/new", "#issue-form",
                {{"issue[subject]", "Weeds"}, {"issue[due_date]", date_in(ctx, 3)}})
        .expect_status(302);
  });

  journey.step("add subtask").after("open issue").at_most(3).act([](Context& ctx) {
    auto parent = pick_issue(ctx);
    auto due = date_in(ctx, ctx.random_int(1, 9));
    someone(ctx).submit(
        "/projects/garden/issues/new", "#issue-form",
        {{"issue[subject]", "Roots"}, {"issue[parent_issue_id]", parent}, {"issue[due_date]", due}});
  });

  journey.step("change status").after("open issue").at_most(2).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    auto status =
        ctx.pick_row("SELECT name, id FROM issue_statuses WHERE name IN ('Feedback', 'Closed') ORDER BY id");
    edit(someone(ctx), issue, {{"issue[status_id]", status["id"]}});
  });

  journey.step("edit at the same time").after("open issue").act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    auto stale_page = ctx.as("ana").get({"/issues/{}/edit", issue});
    edit(ctx.as("ben"), issue, {{"issue[subject]", "Nettles"}}).expect_status(302);
    ctx.as("ana").submit(stale_page, "#issue-form", {{"issue[subject]", "Thistles"}}).expect_rejected();
  });
}

void add_uploads(Journey& journey) {
  journey.step("attach file").after("open issue").at_most(2).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    auto file = runabout::upload("notes.txt", ctx.pick({"water daily", "water weekly"}), "text/plain");
    edit(someone(ctx), issue, {{"attachments[1][file]", file}}).expect_status(302);
  });

  // Redmine keeps one file for equal uploads, so deleting either must spare it.
  journey.step("delete attachment").after("attach file").optional().act([](Context& ctx) {
    auto attachment = ctx.pick_row("SELECT id FROM attachments ORDER BY id");
    someone(ctx).post_form({"/attachments/{}", attachment["id"]}, {{"_method", "delete"}}).expect_status(302);
  });

  journey.invariant("every attachment can be downloaded", [](Context& ctx) {
    for (const Value& attachment : ctx.query("SELECT id FROM attachments")) {
      ctx.as("ana")
          .get({"/attachments/download/{}", attachment["id"]})
          .expect_status(200)
          .expect_contains("water");
    }
  });
}

void add_time(Journey& journey) {
  journey.step("wait a week").act([](Context& ctx) { ctx.travel(std::chrono::weeks(1)); });

  journey.step("log time").after("open issue").act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    auto date_before = date_in(ctx, 0);  // midnight may pass during the step
    someone(ctx)
        .submit({"/issues/{}/time_entries/new", issue}, "#new_time_entry",
                {{"time_entry[hours]", ctx.random_int(1, 8)},
                 {"time_entry[activity_id]",
                  ctx.query_value("SELECT id FROM enumerations WHERE name = 'Design'")}})
        .expect_status(302);
    auto logged = ctx.query_value("SELECT spent_on FROM time_entries ORDER BY id DESC").text();
    ctx.expect(logged == date_before || logged == date_in(ctx, 0),
               "time was logged for " + logged + ", not today");
  });
}

void add_invariants(Journey& journey) {
  const std::string subtasks = " FROM issues AS subtask WHERE subtask.parent_id = issues.id";
  journey.invariant(runabout::cached_column_matches("issues", "due_date", "SELECT max(due_date)" + subtasks))
      .where("EXISTS (SELECT 1" + subtasks + ")");
  // Subtasks are kept as nested sets: an issue's lft and rgt enclose those of its subtasks, with no gaps.
  journey.invariant(runabout::cached_column_matches(
      "issues", "rgt", "SELECT issues.lft + 1 + coalesce(sum(rgt - lft + 1), 0)" + subtasks));
  journey.invariant("a closed issue has no open subtask", R"(
      SELECT id FROM issues WHERE status_id IN (SELECT id FROM issue_statuses WHERE NOT is_closed)
      AND parent_id IN (SELECT issues.id FROM issues JOIN issue_statuses AS s ON s.id = status_id WHERE is_closed))");

  journey.invariant(runabout::no_orphans("issues", "parent_id", "issues"));
  journey.invariant(runabout::no_orphans("time_entries", "issue_id", "issues"));
  journey.invariant(runabout::no_orphans("attachments", "container_id", "issues"));
  journey.invariant(runabout::no_orphans("journals", "journalized_id", "issues"));
}

}  // namespace

RUNABOUT_JOURNEY("project", journey) {
  add_people(journey);
  add_issues(journey);
  add_uploads(journey);
  add_time(journey);
  journey.step("delete subtask").after("add subtask").optional().act([](Context& ctx) {
    auto subtask = ctx.pick_row("SELECT id FROM issues WHERE parent_id IS NOT NULL ORDER BY id");
    someone(ctx)
        .post_form({"/issues/{}", subtask["id"]}, {{"_method", "delete"}, {"todo", "destroy"}})
        .expect_status(302);
  });
  add_invariants(journey);
}
