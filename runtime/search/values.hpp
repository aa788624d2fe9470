// The values of one guided trail: bugs gather at the ends of ranges and where two values meet.
#pragma once

#include <map>

#include "trail/stream.hpp"
#include "trail/trail.hpp"

namespace runabout {

class ValueChooser {
 public:
  /// `random` outlives it.
  explicit ValueChooser(Stream& random);

  std::int64_t choose(const Draw& range);

 private:
  std::int64_t fresh_value(const Draw& range);

  Stream& random_;
  double edge_rate_;
  double reuse_rate_;
  std::map<std::pair<std::int64_t, std::int64_t>, std::vector<std::int64_t>> drawn_;  // by range
};

}  // namespace runabout
