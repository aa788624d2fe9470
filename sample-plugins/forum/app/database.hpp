// As much of SQLite as the forum needs.
#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

namespace forum {

/// Every function throws `std::runtime_error` if SQLite reports an error.
class Database {
 public:
  using Parameter = std::variant<std::int64_t, std::string>;

  /// Creates the file and its folder if need be, and runs the `schema` script.
  Database(const std::filesystem::path& file, const char* schema);

  /// Runs one statement, and gives the integer that starts its first row, if it has one.
  std::optional<std::int64_t> run(const char* sql, std::initializer_list<Parameter> parameters = {});

  /// Runs `work` while no other thread does, and undoes it if it throws.
  void transaction(const std::function<void()>& work);

 private:
  void check(int code) const;

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> connection_{nullptr, sqlite3_close};
  std::mutex mutex_;
};

}  // namespace forum
