#include "report/result.hpp"

#include <algorithm>
#include <array>

namespace runabout {

std::string_view status_name(Status status) {
  static constexpr std::array names{"passed", "failed", "error"};
  return names.at(static_cast<std::size_t>(status));
}

Status RunResult::status() const {
  if (error && (failures.empty() || error->problem.blame == Blame::input)) return Status::error;
  if (!failures.empty() || !unmet_effects.empty()) return Status::failed;
  return interrupted ? Status::error : Status::passed;
}

Status Result::status() const {
  Status worst = error ? Status::error : Status::passed;
  for (const RunResult& run : runs) worst = std::max(worst, run.status());
  return signal != 0 && worst == Status::passed ? Status::error : worst;
}

int Result::exit_code() const {
  if (signal != 0) return 128 + signal;
  if (error) return static_cast<int>(error->problem.blame);
  for (const RunResult& run : runs) {
    if (run.error && run.status() == Status::error) return static_cast<int>(run.error->problem.blame);
  }
  return status() == Status::passed ? 0 : 1;
}

}  // namespace runabout
