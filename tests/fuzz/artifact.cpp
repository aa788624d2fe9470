#include "harness.hpp"
#include "trail/trail_file.hpp"

void runabout::fuzz(std::string_view input) {
  const TrailFile file = parse_trail_file(input, "");
  require(parse_trail_file(to_json(file), "").artifact == file.artifact);
}
