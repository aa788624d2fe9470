#include "trail/trail.hpp"

#include <algorithm>
#include <array>

namespace runabout {

std::string_view mode_name(Mode mode) {
  static constexpr std::array names{"canonical",  "shuffled", "repeat-heavy",
                                    "exhaustive", "explored", "replayed"};
  return names.at(static_cast<std::size_t>(mode));
}

std::vector<std::int64_t> Execution::values() const {
  std::vector<std::int64_t> drawn(draws.size());
  std::ranges::transform(draws, drawn.begin(), &Draw::value);
  return drawn;
}

std::vector<std::string> Execution::shown(std::size_t first) const {
  std::vector<std::string> texts;
  for (std::size_t i = first; i < draws.size(); i += std::max(draws[i].covers, 1U)) {
    texts.push_back(draws[i].covers > 0 ? draws[i].caption : std::to_string(draws[i].value));
  }
  return texts;
}

Plan Trail::as_played(Purpose purpose) const {
  Plan plan{.seed = seed, .purpose = purpose};
  for (const Execution& execution : executions) {
    PlannedExecution& planned = plan.executions.emplace_back(PlannedExecution{execution.move, execution.run});
    if (execution.forced && !execution.draws.empty()) planned.values = execution.values();
  }
  return plan;
}

}  // namespace runabout
