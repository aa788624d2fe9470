// SQL through the runner's own connection.
#pragma once

#include <runabout/value.hpp>

namespace runabout::inline sdk {

/// SQL goes to the server as written, so placeholders are the engine's own: `?`, or `$1` on PostgreSQL.
class Database {
 public:
  /// By its name in `--db NAME=URL`; the first if empty.
  explicit Database(std::string_view name = "") : name_(name) {}

  /// A list of rows, each read by column name or position.
  Value query(std::string_view sql, const Values& values = {}, Place place = Place()) const {
    std::int64_t affected = 0;
    return run(statement(sql, values, place), affected);
  }

  /// The first cell of the first row, or null.
  Value query_value(std::string_view sql, const Values& values = {}, Place place = Place()) const {
    return query(sql, values, place)[0][0];
  }

  /// Gives the number of rows changed.
  std::int64_t execute(std::string_view sql, const Values& values = {}, Place place = Place()) const {
    std::int64_t affected = 0;
    run(statement(sql, values, place), affected);
    return affected;
  }

  /// Draws one row, which the trail shows by its first column; give the query an ORDER BY so that it replays.
  /// If there is none, the step ends here, with no effect.
  Value pick_row(std::string_view sql, const Values& values = {}, Place place = Place()) const {
    const runabout_sql lent = statement(sql, values, place);
    Value row = detail::fetch(&runabout_host::pick_row, &lent);
    if (row.is_null()) throw Skip();
    return row;
  }

 private:
  runabout_sql statement(std::string_view sql, const Values& values, Place place) const {
    return {sizeof(runabout_sql), detail::lend(place), detail::lend(name_), detail::lend(sql), values.lend()};
  }

  static Value run(const runabout_sql& sql, std::int64_t& affected) {
    runabout_value rows{};
    detail::call(&runabout_host::query, &sql, &rows, &affected);
    return Value(rows);
  }

  std::string name_;
};

}  // namespace runabout::inline sdk
