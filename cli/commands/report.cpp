#include <algorithm>

#include "job.hpp"
#include "report/json.hpp"
#include "report/merge.hpp"

namespace runabout {
namespace {

constexpr std::size_t largest_report = std::size_t{1} << 30;

Result read_report(const std::string& file) try {
  const std::string text = read_file(file, largest_report);
  try {
    return result_from_json(text);
  } catch (const Error& error) {
    throw Error(error.blame(), error.code(), fmt::format("cannot read {}: {}", file, error.what()));
  }
} catch (const std::bad_alloc&) {
  throw input_error("too_large",
                    "{} is too large for the memory at hand. The limit is {} MiB, and reading a report takes "
                    "several times its size; allow more memory, or write the report without --verbose",
                    file, largest_report >> 20);
}

}  // namespace

void report(Job& job) {
  std::vector<Result> results;
  std::ranges::transform(job.invocation().operands, std::back_inserter(results), read_report);
  job.result = merge(std::move(results));
  for (RunResult& run : job.result.runs) job.show(run, job.sources().is_on("coverage"));
}

}  // namespace runabout
