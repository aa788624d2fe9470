// What the app adds to a log file from a given moment on.
#pragma once

#include "support/files.hpp"

namespace runabout {

class LogFile {
 public:
  /// From now. The file need not exist yet.
  explicit LogFile(Path path);

  /// At most its first 16 KiB, since a stack trace starts with the cause.
  std::string added() const;

 private:
  std::uintmax_t size() const;

  Path path_;
  std::uintmax_t start_;
};

}  // namespace runabout
