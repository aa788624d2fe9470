// Values to and from the MySQL client library, by its text protocol and by prepared statements.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "database/connection.hpp"
#include "support/rows.hpp"

struct st_mysql;
struct st_mysql_stmt;

namespace runabout {

/// Throws an error of the client library as an `SqlError`, or as "database_unreachable".
[[noreturn]] void raise_mysql_error(const Address& address, unsigned number, std::string_view state,
                                    const char* message);

/// Runs one or more statements, gives the result of the last, and calls `after_each` as each ends.
Rows run_script(st_mysql* handle, const Address& address, std::string_view sql,
                const std::function<void()>& after_each);

/// The statement ran, but its result has other columns than when it was prepared, and cannot be read.
class StaleStatement : public SqlError {
 public:
  StaleStatement() : SqlError(Blame::input, "sql_failed", "the statement's result changed its columns") {}
};

class MysqlStatement {
 public:
  /// `address`, which errors name, must outlive it.
  MysqlStatement(st_mysql* handle, const Address& address, std::string_view sql);

  Rows run(std::span<const Value> values);

  /// The client library can read those only from a statement that is not prepared.
  bool gives_vectors() const { return gives_vectors_; }

 private:
  struct Close {
    void operator()(st_mysql_stmt* statement) const;
  };

  Rows read_result();
  void check(int status) const;

  const Address& address_;
  std::unique_ptr<st_mysql_stmt, Close> statement_;
  bool gives_vectors_ = false;
};

}  // namespace runabout
