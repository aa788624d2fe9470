#pragma once

#include <string>

namespace runabout {

/// A line of a journey's source. The file is empty if the plugin named none.
struct Place {
  std::string file;
  int line = 0;

  /// "FILE:LINE: " to start a message with, or nothing.
  std::string prefix() const { return file.empty() ? "" : file + ":" + std::to_string(line) + ": "; }
  bool operator==(const Place&) const = default;
};

}  // namespace runabout
