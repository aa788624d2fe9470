#include "state/server/shadow_snapshot.hpp"

#include <algorithm>

#include "state/server/answers.hpp"
#include "support/base64.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// The rows that one query gives and another does not. Identical rows are numbered, to be matched one to one.
std::string rows_only_in(const std::string& here, const std::string& there, const Connection& connection,
                         const ShadowedTable& table) {
  const auto numbered = [&](const std::string& rows) {
    return fmt::format(
        "SELECT d.*, row_number() OVER (PARTITION BY runabout_digest) AS runabout_nth "
        "FROM (SELECT r.*, {} AS runabout_digest FROM ({}) r) d",
        table.digest, rows);
  };
  return fmt::format(
      "SELECT {} FROM ({}) a LEFT JOIN (SELECT runabout_digest, runabout_nth "
      "FROM ({}) n) b USING (runabout_digest, runabout_nth) WHERE b.runabout_nth IS NULL",
      connection.quote_all(table.column_names()), numbered(here), numbered(there));
}

/// JSON has no bytes.
Value with_blobs_encoded(Row row) {
  for (Value& cell : row) {
    if (const auto* blob = cell.as<Blob>()) cell = Object{{"base64", to_base64(blob->bytes)}};
  }
  return row;
}

}  // namespace

void ShadowSnapshot::take(std::string_view kind) {
  manifest_ = {.taken = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now())};
  tables_ = read_tables();
  save(kind);
  tables_.reset();  // how a table is signed may depend on the manifest
  check_restorable();
}

const std::vector<ShadowedTable>& ShadowSnapshot::tables() {
  if (!tables_) {
    tables_ = read_tables();
    std::erase_if(*tables_, [&](const Table& table) { return !manifest_.signatures.contains(table.quoted); });
  }
  return *tables_;
}

ShadowedTables ShadowSnapshot::all_tables() {
  ShadowedTables all;
  for (const ShadowedTable& table : tables()) all.push_back(&table);
  return all;
}

std::vector<Drift> ShadowSnapshot::new_tables(Connection& reader) {
  std::vector<Drift> drifts;
  for (const ShadowedTable& table : read_tables()) {
    if (manifest_.signatures.contains(table.quoted)) continue;
    drifts.push_back(
        {table, {}, reader.query(fmt::format("SELECT {} FROM {}", table.cells, table.live)).rows});
  }
  return drifts;
}

std::int64_t ShadowSnapshot::saved_rows(const Table& table) const {
  return parse_integer(split(manifest_.signatures.at(table.quoted), ' ').front()).value();
}

Named ShadowSnapshot::signatures(Connection& reader, const ShadowedTables& tables) {
  Named queries;
  for (const ShadowedTable* table : tables)
    queries[table->quoted] = "SELECT " + table->signature + " FROM " + table->live;
  return answers(reader, queries);
}

ShadowedTables ShadowSnapshot::dirty(const ShadowedTables& tables) {
  const Named current = signatures(connection(), tables);
  ShadowedTables found;
  std::ranges::copy_if(tables, std::back_inserter(found), [&](const Table* table) {
    return current.at(table->quoted) != manifest_.signatures.at(table->quoted);
  });
  return found;
}

Drift ShadowSnapshot::drift(Connection& reader, const ShadowedTable& table) const {
  const std::string is = fmt::format("SELECT {} FROM {}", table.cells, table.live);
  if (!has_shadow(table)) return {table};
  const std::string was =
      fmt::format("SELECT {} FROM {}", reader.quote_all(table.column_names()), shadow_of(table));
  return {table, reader.query(rows_only_in(was, is, reader, table)).rows,
          reader.query(rows_only_in(is, was, reader, table)).rows};
}

Texts ShadowSnapshot::changed_definitions() {
  const Named current = read_definitions();
  const auto where_saved = [&](const std::string& name) {
    const auto shadow = manifest_.shadows.find(name.substr(name.find(' ') + 1));
    return shadow == manifest_.shadows.end() ? ""
                                             : fmt::format(" (its saved rows are in {})", shadow->second);
  };
  Texts changed;
  Texts added;
  for (const auto& [name, definition] : current) {
    const auto saved = manifest_.definitions.find(name);
    if (saved == manifest_.definitions.end()) {
      added.push_back(name + " is new");
    } else if (saved->second != definition) {
      changed.push_back(name + " was altered" + where_saved(name));
    }
  }
  for (const auto& [name, definition] : manifest_.definitions) {
    if (!current.contains(name)) changed.push_back(name + " is gone" + where_saved(name));
  }
  std::ranges::move(added, std::back_inserter(changed));  // last, since messages are cut short
  return changed;
}

bool ShadowSnapshot::differs() {
  return schema_differs() || read_counters() != manifest_.counters || !dirty(all_tables()).empty();
}

Undone ShadowSnapshot::restore() {
  clean_up();
  const Texts changed = changed_definitions();
  if (!changed.empty()) {
    // Old rows under a new schema could be worse than new rows: think of the table of applied migrations.
    if (!undo_schema_changes()) {
      throw Irreversible(
          Blame::environment, "schema_changed",
          fmt::format(
              "cannot restore {}, as its schema changed in a way that runabout cannot undo: {}. Bring back "
              "the definitions that were altered or dropped, and `runabout restore` does the rest; or keep "
              "the database as it is with `runabout restore --discard`. Migrate before a run, or put {{db}} "
              "in --app, so that the run works on a copy",
              connection().address().display(), abbreviate(join(changed, ", "), 800)));
    }
    manifest_.definitions = read_definitions();  // the server may word what was made anew otherwise
    tables_.reset();
  }
  restore_rows();
  return changed.empty() ? Undone::contents : Undone::structure;
}

Object ShadowSnapshot::rows_at_stake() {
  const Named definitions = read_definitions();
  const auto is_as_saved = [&](const Table& table) {
    // MySQL's definitions go by the plain name, and PostgreSQL's by the quoted one.
    const std::string name =
        "table " + (definitions.contains("table " + table.quoted) ? table.quoted : table.name);
    return has_shadow(table) && manifest_.definitions.at(name) == definitions.at(name);
  };
  Object at_stake;
  for (const ShadowedTable& table : read_tables()) {
    std::vector<Row> rows;
    if (!is_as_saved(table)) {
      rows = connection().query(fmt::format("SELECT {} FROM {}", table.cells, table.live)).rows;
    } else if (!dirty({&table}).empty()) {
      rows = drift(connection(), table).gained;
    }
    if (rows.empty()) continue;
    const Texts columns = table.column_names();
    List encoded(rows.size());
    std::ranges::transform(rows, encoded.begin(), with_blobs_encoded);
    at_stake.push_back({table.name, Object{{"columns", List(columns.begin(), columns.end())},
                                           {"rows", std::move(encoded)}}});
  }
  return at_stake;
}

}  // namespace runabout
