#pragma once

#include <string>

namespace runabout {

/// A line of a journey's source. The file is empty if the plugin named none.
struct Place {
  std::string file;
  int line = 0;
  bool operator==(const Place&) const = default;
};

}  // namespace runabout
