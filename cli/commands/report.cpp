#include "job.hpp"
#include "report/json.hpp"
#include "report/merge.hpp"

namespace runabout {

void report(Job& job) {
  constexpr std::size_t largest_report = std::size_t{1} << 30;
  std::vector<Result> results;
  for (const std::string& file : job.invocation().operands) {
    const std::string text = read_file(file, largest_report);
    try {
      results.push_back(result_from_json(text));
    } catch (const Error& error) {
      throw Error(error.blame(), error.code(), fmt::format("cannot read {}: {}", file, error.what()));
    }
  }
  job.result = merge(std::move(results));
  for (const RunResult& run : job.result.runs) job.show(run, job.sources().is_on("coverage"));
}

}  // namespace runabout
