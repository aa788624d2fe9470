// The table of steps and the map of step pairs.
#include <algorithm>

#include "report/html/sections.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// The map grows with the square of this, and past it can no longer be read.
constexpr std::size_t most_mapped_steps = 150;
constexpr std::size_t most_steps_in_large_cells = 24;

Html step_table(const CoverageSummary& coverage) {
  Html rows;
  for (const StepCoverage& step : coverage.steps) {
    const std::uint64_t percent = step.effective * 100 / std::max<std::uint64_t>(step.executions, 1);
    rows += html(
        "<tr{}><td>{}<td class=number>{}<td class=number>{}<td class=number>{}"
        "<td><span class=bar title=\"{}%\"><i style=\"width:{}%\"></i></span><td>{}<td>{}\n",
        step.effective == 0 ? " class=idle" : "", step.name, step.executions, step.trails, step.effective,
        percent, percent, status_counts(step), no_effect_reasons(step));
  }
  for (const std::string& name : coverage.never_ran) {
    rows += html("<tr class=idle><td>{}<td class=number>0<td><td><td><td><td>never ran\n", name);
  }
  return html(
      "<div class=scroll><table class=steps><tr><th>Step<th class=number>Runs<th class=number>Trails"
      "<th class=number>Effective<th><th>Statuses<th>No effect{}</table></div>",
      rows);
}

Html pair_cell(const CoverageSummary& coverage, std::size_t x, std::size_t y) {
  switch (Pair{coverage.pairs[x][y]}) {
    case Pair::seen:
      return html("<td class=seen>");
    case Pair::excluded:
      return html("<td class=excluded>");
    case Pair::unseen:
      return html(R"(<td class=unseen title="{} before {}">)", abbreviate(coverage.steps[x].name, 60),
                  abbreviate(coverage.steps[y].name, 60));
  }
  return html("<td>");
}

Html pair_map(const CoverageSummary& coverage) {
  const std::size_t size = std::min(coverage.steps.size(), most_mapped_steps);
  if (size < 2) return {};
  Html head;
  Html rows;
  for (std::size_t x = 0; x < size; ++x) {
    const std::string name = abbreviate(coverage.steps[x].name, 32);
    head += html("<th><span>{}</span>", name);
    rows += html("\n<tr><th>{}", name);
    for (std::size_t y = 0; y < size; ++y) rows += pair_cell(coverage, x, y);
  }
  return html(
      "<h4>Step pairs</h4><p class=legend>The step of the row before the step of the column:"
      "<i class=seen></i>seen<i class=unseen></i>not seen<i class=excluded></i>ruled out by "
      "<code>after</code>{}</p>"
      "<div class=scroll><table class=\"pairs {}\"><thead><tr><th>{}<tbody>{}</table></div>",
      size < coverage.steps.size()
          ? fmt::format(". These are the first {} steps; the JSON report has all.", size)
          : "",
      size > most_steps_in_large_cells ? "dense" : "", head, rows);
}

}  // namespace

Html coverage_section(const CoverageSummary& coverage) {
  if (coverage.steps.empty()) return {};
  return html("<article><h3>Coverage</h3><p class=faint>{}</p>{}{}</article>\n", coverage_totals(coverage),
              step_table(coverage), pair_map(coverage));
}

}  // namespace runabout
