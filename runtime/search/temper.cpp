#include "search/temper.hpp"

#include <algorithm>
#include <cmath>

#include "search/tuning.hpp"

namespace runabout {

Temper::Temper(const Roster& roster, double executions, Stream& random) {
  const double dozens = std::max(1.0, roster.size() / 12.0);
  const auto grown = [&](double full) { return std::min(1.0, executions / dozens / full); };
  age = grown(tuning::long_run);
  trust = 1 - (grown(tuning::full_doubt) * std::pow(random.fraction(), 2));
  length = tuning::length * std::sqrt(dozens) * (1 + (random.fraction() * (0.5 + (2 * age))));
  groundwork = tuning::groundwork * 3 * std::pow(random.fraction(), 2);
  edge_prior = 2 * tuning::edge * random.fraction();
  reuse_prior = 2 * tuning::reuse * random.fraction();
  thrift = 1 - (grown(tuning::full_waste) * random.fraction());
}

}  // namespace runabout
