// Where a journey's random values come from, and how they are recorded.
#pragma once

#include "execution/context.hpp"

namespace runabout {

/// The plan's value if it forces one, else the chooser's, else the stream's.
std::int64_t draw(Context& context, DrawKind kind, std::int64_t low, std::int64_t high);

/// Says how to show the latest pick or length without a caption, and the draws since. No text lists them.
void set_caption(Context& context, std::optional<std::string> text);

std::uint32_t raw_random(Context& context);

/// Leaves one of the statement's rows. With none, the step has no effect.
Rows pick_row(Context& context, const Statement& statement);

}  // namespace runabout
