#include "report/effects.hpp"

#include <fmt/core.h>

#include "report/wording.hpp"
#include "support/text.hpp"

namespace runabout {

bool falls_short(const StepCoverage& step) {
  if (!step.required_share) return false;
  return step.effective == 0 ||
         static_cast<double>(step.effective) / static_cast<double>(step.executions) < *step.required_share;
}

std::vector<std::string> unmet_effects(const CoverageSummary& coverage) {
  std::vector<std::string> sentences;
  for (const StepCoverage& step : coverage.steps) {
    if (!falls_short(step)) continue;
    const std::string how_often = *step.required_share > 0
                                      ? fmt::format("in {:g}% of its runs", *step.required_share * 100)
                                      : "at least once";
    sentences.push_back(fmt::format(R"(Step "{}" must take effect {}, but did in {} of {}: {}.)", step.name,
                                    how_often, step.effective, counted(step.executions, "run"),
                                    no_effect_reasons(step)));
  }
  for (const std::string& name : coverage.required_never_ran) {
    sentences.push_back(
        fmt::format(R"(Step "{}" must take effect, but never ran. Check its `after` and `when`.)", name));
  }
  return sentences;
}

}  // namespace runabout
