#include "database.hpp"

#include <stdexcept>

namespace forum {

Database::Database(const std::filesystem::path& file, const char* schema) {
  std::filesystem::create_directories(std::filesystem::absolute(file).parent_path());
  sqlite3* opened = nullptr;
  const int code = sqlite3_open(file.c_str(), &opened);
  connection_.reset(opened);
  check(code);
  check(sqlite3_busy_timeout(opened, 5000));
  run("PRAGMA journal_mode = WAL");
  run("PRAGMA synchronous = OFF");  // nothing here is worth a wait for the disk
  check(sqlite3_exec(opened, schema, nullptr, nullptr, nullptr));
}

std::optional<std::int64_t> Database::run(const char* sql, std::initializer_list<Parameter> parameters) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> owner(statement, sqlite3_finalize);

  int position = 0;
  for (const Parameter& parameter : parameters) {
    ++position;
    if (const auto* text = std::get_if<std::string>(&parameter)) {
      check(sqlite3_bind_text(statement, position, text->c_str(), -1, SQLITE_STATIC));
    } else {
      check(sqlite3_bind_int64(statement, position, std::get<std::int64_t>(parameter)));
    }
  }

  const int code = sqlite3_step(statement);
  if (code == SQLITE_ROW) return sqlite3_column_int64(statement, 0);
  check(code);
  return std::nullopt;
}

void Database::transaction(const std::function<void()>& work) {
  const std::scoped_lock lock(mutex_);
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    run("ROLLBACK");
    throw;
  }
}

void Database::check(int code) const {
  if (code != SQLITE_OK && code != SQLITE_DONE) throw std::runtime_error(sqlite3_errmsg(connection_.get()));
}

}  // namespace forum
