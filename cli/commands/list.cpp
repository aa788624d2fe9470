#include <algorithm>

#include "catalog.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

std::string repeats(const StepDeclaration& step) {
  if (step.max == 1) return step.min == 0 ? "optional" : "once";
  if (step.max == unlimited) return fmt::format("{} or more times", step.min);
  return step.min == step.max ? counted(step.min, "time") : fmt::format("{} to {} times", step.min, step.max);
}

std::string constraints(const StepDeclaration& step) {
  std::vector<std::string> parts{repeats(step)};
  if (!step.after.empty()) parts.push_back("after " + join(step.after, ", "));
  if (step.has_condition) parts.emplace_back("has a condition");
  if (step.weight != 1) parts.push_back(fmt::format("weight {}", step.weight));
  if (step.effect_share)
    parts.push_back(*step.effect_share > 0
                        ? fmt::format("must take effect in {:g}% of runs", *step.effect_share * 100)
                        : "must take effect");
  return join(parts, "; ");
}

std::string listing(const JourneyDeclaration& journey) {
  std::size_t width = 0;
  for (const StepDeclaration& step : journey.steps)
    width = std::max(width, std::min<std::size_t>(step.name.size(), 40));

  std::string text = journey.name + "\n  steps\n";
  for (const StepDeclaration& step : journey.steps)
    text += fmt::format("    {:{}}  {}\n", step.name, width, constraints(step));
  if (!journey.invariants.empty()) text += "  invariants\n";
  for (const InvariantDeclaration& invariant : journey.invariants) {
    text += fmt::format("    {}{}\n", invariant.name, invariant.from_start ? " (from the start)" : "");
  }
  if (!journey.known_failures.empty()) text += "  known failures\n";
  for (const KnownFailure& known : journey.known_failures)
    text += fmt::format("    {}{}{}\n", known.name, known.step.empty() ? "" : " in ", known.step);
  return text;
}

}  // namespace

void list(Job& job) {
  const Catalog catalog(job, job.named_plugin(0));
  std::vector<std::string> listings(catalog.journeys().size());
  std::ranges::transform(catalog.journeys(), listings.begin(), listing);
  job.terminal.print(printable(join(listings, "\n")));
}

}  // namespace runabout
