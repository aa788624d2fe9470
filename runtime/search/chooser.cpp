#include "search/chooser.hpp"

#include "support/text.hpp"

namespace runabout {

std::string Position::obstacle(Move move) const {
  if (counts[move] >= roster.step(move).max) {
    return fmt::format("it has already run its max of {}", counted(roster.step(move).max, "time"));
  }
  for (const Move earlier : roster.prerequisites(move)) {
    if (counts[earlier] == 0)
      return fmt::format(R"(it comes after "{}", which has not run)", roster.title(earlier));
  }
  return "its `when` does not hold";
}

}  // namespace runabout
