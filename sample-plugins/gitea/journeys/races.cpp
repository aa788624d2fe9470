// A double click: the same request twice at once. One after the other, the second would change nothing.
#include "gitea.hpp"

namespace gitea {
namespace {

void twice_at_once(Context& ctx, runabout::Request request) {
  request.as("ana").allow_error(500);  // which is how the loser hears of a unique index
  ctx.simultaneously({request, request});
}

}  // namespace

void add_races(Journey& journey) {
  may(journey, "star twice").weight(20).act([](Context& ctx) {
    twice_at_once(ctx, runabout::put("/api/v1/user/starred/" + pick_repository(ctx).full_name));
  });

  may(journey, "follow twice").weight(20).act([](Context& ctx) {
    twice_at_once(ctx, runabout::put("/api/v1/user/following/ben"));
  });

  may(journey, "close or reopen issue twice").weight(20).act([](Context& ctx) {
    auto issue = pick_issue(ctx);
    twice_at_once(ctx, runabout::patch(issue.api(), {{"state", ctx.pick({"closed", "open"})}}));
  });

  may(journey, "open pull request twice").weight(1).act([](Context& ctx) {
    twice_at_once(ctx, runabout::post(pick_repository(ctx).api("/pulls"),
                                      {{"title", "Seeds"}, {"head", "seeds"}, {"base", "main"}}));
  });
}

}  // namespace gitea
