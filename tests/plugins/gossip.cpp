// Sends secrets and awkward text to apps/gossip.py, under awkward names.
#include <runabout/runabout.hpp>

RUNABOUT_PLUGIN(plugin) {
  const std::string text = runabout::param("text");
  const std::string name = runabout::param("name");
  runabout::Journey& journey = plugin.journey("journey " + name);
  journey.form_guard("web", "/login", "user", "password");
  journey.actor("ana")
      .login("web", "ana", runabout::param("password"))
      .header("X-Api-Key", runabout::param("badge"));
  journey.step("step " + name).repeatable(2).act([text](runabout::Context& ctx) {
    ctx.as("ana").post_form("/notes", {{"body", ctx.pick({text})}});
  });
}
