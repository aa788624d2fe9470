#include "harness.hpp"
#include "support/time.hpp"

void runabout::fuzz(std::string_view input) {
  const std::optional<Duration> duration = parse_duration(input);
  require(!duration || (*duration >= Duration::zero() && !display(*duration).empty()));
}
