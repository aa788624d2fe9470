#include "database/server/shadow_snapshot.hpp"

#include <algorithm>

#include "database/changes.hpp"
#include "database/errors.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// The rows that one query gives and another does not. Identical rows are numbered, to be matched one to one.
std::string rows_only_in(const std::string& here, const std::string& there, EngineConnection& connection,
                         const ShadowedTable& table) {
  const auto numbered = [&](const std::string& rows) {
    return fmt::format(
        "SELECT d.*, row_number() OVER (PARTITION BY runabout_digest) AS runabout_nth "
        "FROM (SELECT r.*, {} AS runabout_digest FROM ({}) r) d",
        table.digest, rows);
  };
  return fmt::format(
      "SELECT {} FROM ({}) a LEFT JOIN (SELECT runabout_digest, runabout_nth FROM ({}) n) b "
      "USING (runabout_digest, runabout_nth) WHERE b.runabout_nth IS NULL",
      connection.quote_all(table.columns), numbered(here), numbered(there));
}

/// Runs queries that each give one row of one cell, many to a round trip.
std::vector<std::string> answers(Connection& connection, const std::vector<std::string>& queries) {
  // Resetting a table makes PostgreSQL plan again every statement that reads it, so they stay small.
  constexpr std::size_t batch = 20;
  std::vector<std::string> all;
  for (std::size_t first = 0; first < queries.size(); first += batch) {
    std::string sql = "SELECT ";
    for (std::size_t at = first; at < std::min(first + batch, queries.size()); ++at) {
      sql += (at == first ? "(" : ", (") + queries[at] + ")";
    }
    const Rows result = connection.query(sql);
    for (const Value& cell : result.rows.at(0)) all.push_back(plain_text(cell));
  }
  return all;
}

}  // namespace

std::int64_t signature_part(std::string_view signature, std::size_t at) {
  return parse_integer(split(signature, ' ').at(at)).value();
}

const std::vector<ShadowedTable>& ShadowSnapshot::tables() {
  if (!tables_) tables_ = read_tables();
  return *tables_;
}

Named ShadowSnapshot::read_signatures(const std::vector<ShadowedTable>& tables) {
  std::vector<std::string> queries;
  queries.reserve(tables.size());
  for (const ShadowedTable& table : tables)
    queries.push_back("SELECT " + table.signature + " FROM " + table.live);
  Named signatures;
  for (auto table = tables.begin(); std::string & answer : answers(connection(), queries)) {
    signatures[table++->quoted] = std::move(answer);
  }
  return signatures;
}

std::vector<ShadowedTable> ShadowSnapshot::dirty_tables(const Named& current) {
  std::vector<ShadowedTable> dirty;
  std::ranges::copy_if(tables(), std::back_inserter(dirty), [&](const Table& table) {
    return current.at(table.quoted) != manifest_.signatures.at(table.quoted);
  });
  return dirty;
}

void ShadowSnapshot::notice_definitions() {
  if (!definitions_moved()) return;
  changed_definitions_.reset();
  cleaned_up_ = false;
}

const std::vector<std::string>& ShadowSnapshot::changed_definitions() {
  notice_definitions();
  if (!changed_definitions_) {
    const Named current = read_definitions();
    const auto saved_rows = [&](const std::string& name) {
      const auto shadow = manifest_.shadows.find(name.substr(name.find(' ') + 1));
      return shadow == manifest_.shadows.end() ? ""
                                               : fmt::format(" (its saved rows are in {})", shadow->second);
    };
    std::vector<std::string> changed;
    std::vector<std::string> added;
    for (const auto& [name, definition] : current) {
      const auto saved = manifest_.definitions.find(name);
      if (saved == manifest_.definitions.end()) {
        added.push_back(name + " is new");
      } else if (saved->second != definition) {
        changed.push_back(name + " was altered" + saved_rows(name));
      }
    }
    for (const auto& [name, definition] : manifest_.definitions) {
      if (!current.contains(name)) changed.push_back(name + " is gone" + saved_rows(name));
    }
    std::ranges::move(added, std::back_inserter(changed));  // last, since messages are cut short
    changed_definitions_ = std::move(changed);
  }
  return *changed_definitions_;
}

void ShadowSnapshot::restore_schema() {
  // Old rows under a new schema could be worse than new rows: think of the table of applied migrations.
  if (!undo_schema_changes()) {
    throw environment_error(
        "schema_changed",
        "cannot restore {}, as its schema changed in a way that runabout cannot undo: {}. Bring back the "
        "definitions that were altered or dropped, and `runabout restore` does the rest; or keep the "
        "database "
        "as it is with `runabout restore --discard`. Migrate before a run, not during it",
        connection().address().display(), abbreviate(join(changed_definitions(), ", "), 800));
  }
  manifest_.definitions = read_definitions();  // the server may word what was made anew otherwise
  changed_definitions_.emplace();
}

void ShadowSnapshot::restore() {
  explaining_failure(connection(), "restore", [&] {
    if (untouched()) return;
    notice_definitions();
    if (!std::exchange(cleaned_up_, false)) {
      connection().clean_up();
      changed_definitions_.reset();
    }
    if (!changed_definitions().empty()) restore_schema();
    put_back();
    cleaned_up_ = true;
  });
}

bool ShadowSnapshot::rows_differ() {
  return explaining_failure(connection(), "read", [&] {
    return !untouched() && (schema_differs() || read_counters() != manifest_.counters || !compare(0).empty());
  });
}

bool ShadowSnapshot::schema_differs() {
  return explaining_failure(connection(), "read", [&] { return !changed_definitions().empty(); });
}

std::vector<TableChanges> ShadowSnapshot::changes(std::size_t limit) {
  if (schema_differs()) return {};
  return explaining_failure(connection(), "compare the rows of", [&] { return compare(limit); });
}

std::vector<TableChanges> ShadowSnapshot::compare(std::size_t limit) {
  std::vector<TableChanges> all;
  for (const ShadowedTable& table : dirty_tables(read_signatures(tables()))) {
    const std::string was =
        fmt::format("SELECT {} FROM {}", connection().quote_all(table.columns), shadow_of(table));
    const std::string is = fmt::format("SELECT {} FROM {}", table.cells, table.live);
    append_changes(all, connection(), table,
                   {rows_only_in(was, is, connection(), table), rows_only_in(is, was, connection(), table)},
                   limit);
  }
  return all;
}

}  // namespace runabout
