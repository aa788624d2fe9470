#include "execution/draws.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "trail/limits.hpp"

namespace runabout {
namespace {

Stream& stream_of(Context& context) {
  Scene& scene = context.scene;
  const std::int64_t seed = scene.plan.seed;
  if (const Execution* execution = scene.turn.execution) {
    if (!scene.turn.stream) {
      const Move move = execution->move;
      scene.turn.stream.emplace(
          execution_key(seed, scene.roster.label(move), scene.roster.step(move).name, execution->run));
    }
    return *scene.turn.stream;
  }
  std::unique_ptr<Stream>& side = context.instance.side_stream;
  if (!side) {
    const auto key = scene.activity.phase == Phase::teardown ? teardown_key : baseline_key;
    side = std::make_unique<Stream>(key(seed, context.label()));
  }
  return *side;
}

/// The latest pick or length that has no caption yet.
std::size_t open_draw(const Execution& execution) {
  for (std::size_t i = execution.draws.size(); i-- > 0;) {
    if (execution.draws[i].kind != DrawKind::number && execution.draws[i].covers == 0) return i;
  }
  throw input_error("bad_call", "a caption must follow a draw of a pick or a length");
}

}  // namespace

std::int64_t draw(Context& context, DrawKind kind, std::int64_t low, std::int64_t high) {
  if (kind == DrawKind::pick && high < low) {
    throw input_error("bad_draw",
                      "there is nothing to pick from; guard the step with `when`, or call skip() first");
  }
  if (high < low)
    throw input_error("bad_draw", "cannot draw from {} to {}; give the lower end first", low, high);
  Scene& scene = context.scene;
  Execution* execution = scene.turn.execution;
  if (!execution) return stream_of(context).between(low, high);

  const std::size_t index = execution->draws.size();
  if (index == limits::draws) {
    throw input_error("too_large", "an execution is limited to {} draws; draw fewer, or use the raw engine",
                      limits::draws);
  }
  Draw drawn{.low = low, .high = high, .kind = kind};
  if (scene.turn.forced && index < scene.turn.forced->size()) {
    drawn.value = std::clamp((*scene.turn.forced)[index], low, high);
  } else if (const std::optional<std::int64_t> chosen = scene.chooser->value_for(drawn)) {
    drawn.value = *chosen;
    execution->forced = true;
  } else {
    drawn.value = stream_of(context).between(low, high);
  }
  scene.world.recorder.note_draw(index, drawn, execution->forced);
  return execution->draws.emplace_back(std::move(drawn)).value;
}

void set_caption(Context& context, std::optional<std::string> text) {
  Execution* execution = context.scene.turn.execution;
  if (!execution) return;
  const std::size_t index = open_draw(*execution);
  Draw& open = execution->draws[index];
  open.caption =
      text ? std::move(*text) : "[" + abbreviate(join(execution->shown(index + 1), ", "), 200) + "]";
  open.covers = static_cast<std::uint32_t>(execution->draws.size() - index);
  context.scene.world.recorder.note_draw(index, open, execution->forced);
}

std::uint32_t raw_random(Context& context) {
  Execution* execution = context.scene.turn.execution;
  if (execution && !std::exchange(execution->used_engine, true))
    context.scene.world.recorder.note_engine_use();
  return stream_of(context).next();
}

Rows pick_row(Context& context, const Statement& statement) {
  Rows found = context.query(statement);
  if (found.rows.empty()) {
    context.noop("no row to pick");
    return found;
  }
  Row row = std::move(found.rows[draw(context, DrawKind::pick, 0, std::ssize(found.rows) - 1)]);
  set_caption(context, row.empty() ? "" : found.columns.front() + "=" + display(row.front()));
  found.rows = {std::move(row)};
  return found;
}

}  // namespace runabout
