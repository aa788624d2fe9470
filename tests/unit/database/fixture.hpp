// What the tests of every engine share: a scratch database with an app's connection and the runner's.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>

#include "database/cells.hpp"
#include "database/snapshot.hpp"
#include "scratch_database.hpp"

namespace runabout {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using namespace std::chrono_literals;

inline void PrintTo(const Value& value, std::ostream* out) { *out << display(value); }
inline void PrintTo(Engine engine, std::ostream* out) { *out << engine_name(engine); }

/// "CODE: MESSAGE" of what `action` throws.
std::string error_of(const std::function<void()>& action);

/// Every definition, counter and row, the rows in the order that a plain SELECT gives.
std::string dump(Connection& connection);

class DatabaseTest : public testing::TestWithParam<Engine> {
 protected:
  void SetUp() override;

  template <typename T>
  static T per_engine(T sqlite, T postgres, T mysql) {
    if (GetParam() == Engine::sqlite) return sqlite;
    return std::move(GetParam() == Engine::postgres ? postgres : mysql);
  }

  /// Fills in $ID (a counted primary key) and $BLOB, and turns "names" and ? into the engine's own.
  static std::string dialect(std::string_view sql);

  Rows app_runs(std::string_view sql) { return app->query(dialect(sql)); }
  Value app_reads(std::string_view sql) { return only_cell(app_runs(sql)); }

  /// A schema with every feature that a reset must cope with, and some rows.
  void create_shop();

  /// Writes to it in every way, leaving the schema alone.
  static void go_shopping(Connection& connection);

  std::optional<ScratchDatabase> database;
  std::unique_ptr<Connection> app;
  std::unique_ptr<Connection> runner;
};

#define TEST_ON(suite, ...) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(__VA_ARGS__), testing::PrintToStringParamName())
#define TEST_ON_EVERY_ENGINE(suite) TEST_ON(suite, Engine::sqlite, Engine::postgres, Engine::mysql)

}  // namespace runabout
