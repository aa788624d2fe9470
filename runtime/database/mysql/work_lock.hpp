// The server finishes the statements of a client that was killed. So all our work on a database's definitions
// is done under one lock, which makes whoever cleans up after a kill wait until they have ended.
#pragma once

#include "database/mysql/connection.hpp"

namespace runabout {

/// One connection may take it several times over.
class WorkLock {
 public:
  explicit WorkLock(MysqlConnection& connection);
  WorkLock(const WorkLock&) = delete;
  WorkLock& operator=(const WorkLock&) = delete;
  ~WorkLock();

 private:
  MysqlConnection& connection_;
};

}  // namespace runabout
