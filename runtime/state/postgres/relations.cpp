#include "state/postgres/relations.hpp"

namespace runabout {
namespace {

/// A smaller table is cheap to write anew, which gives every trail its rows in the same order.
constexpr std::int64_t fewest_rows_of_a_large_table = 1000;

bool is_large(const PostgresSnapshot& baseline, const Table& table) {
  return baseline.saved_rows(table) >= fewest_rows_of_a_large_table;
}

}  // namespace

std::map<std::string, Relation> read_relations(PostgresSnapshot& baseline) {
  std::map<std::string, const ShadowedTable*> tables;
  std::map<std::string, bool> has_large_child;  // by name; tables without children are not in it
  for (const ShadowedTable& table : baseline.tables()) {
    tables[table.quoted] = &table;
    for (const Reference& reference : table.references)
      has_large_child[reference.parent] |= is_large(baseline, table);
  }
  std::map<std::string, Relation> relations;
  for (const auto& [oid, quoted, root, sorting, image] : baseline.connection().select<5>(about_the_app(R"(
      SELECT c.oid, c.quoted, r.quoted,
             (SELECT format('CLUSTER %1$s USING %2$I; ALTER TABLE %1$s SET WITHOUT CLUSTER;', c.quoted, min(i.relname))
              FROM pg_index JOIN pg_class i ON i.oid = indexrelid WHERE indrelid = c.oid AND (indisprimary OR indisclustered)
              HAVING NOT bool_or(indisclustered)),
             (SELECT concat('ROW(', string_agg(CASE attgenerated WHEN 'v' THEN 'NULL' ELSE format('t.%I', attname) END,
                                               ', ' ORDER BY attnum), ')::text')
              FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped)
      FROM app_class c JOIN app_class r ON r.oid = coalesce(pg_partition_root(c.oid), c.oid)
      WHERE c.relkind = 'r' AND pg_has_role(c.relowner, 'USAGE'))"))) {
    if (!tables.contains(root)) continue;
    const ShadowedTable& table = *tables[root];
    const bool is_referred_to = has_large_child.contains(table.name);
    const bool is_small = !is_large(baseline, table);
    const bool is_refilled =
        is_small && baseline.rights(table).can_refill && !(is_referred_to && has_large_child[table.name]);
    relations[oid] = {&table,      quoted,         is_small && !is_refilled ? sorting : "",
                      is_refilled, is_referred_to, image};
  }
  return relations;
}

void index_foreign_keys(PostgresSnapshot& baseline) {
  PostgresConnection& server = baseline.connection();
  for (const ShadowedTable& table : baseline.tables()) {
    if (!is_large(baseline, table) || !baseline.rights(table).is_ours) continue;
    const Texts statements = server.select_column(R"(
        SELECT DISTINCT ON (conkey[1]) format('CREATE INDEX runabout_feed_%s ON %s (%I)', k.oid, conrelid::regclass, attname)
        FROM pg_constraint k JOIN pg_attribute ON (attrelid, attnum) = (conrelid, conkey[1])
        WHERE contype = 'f' AND conrelid = to_regclass(:name) AND NOT EXISTS (
          SELECT FROM pg_index WHERE indrelid = conrelid AND indkey[0] = ANY (conkey) AND indpred IS NULL))",
                                                  {table.quoted});
    for (const std::string& statement : statements) server.execute(statement);
  }
}

void sort_relations(PostgresSnapshot& baseline) {
  PostgresConnection& server = baseline.connection();
  for (const auto& [oid, relation] : read_relations(baseline)) {
    if (relation.sorting.empty()) continue;
    Transaction transaction(server);
    baseline.rules().lift_row_security();
    const std::string is_sorted = server.select_one(
        fmt::format("SELECT array_agg(ctid ORDER BY {}) = array_agg(ctid ORDER BY ctid) FROM ONLY {}",
                    server.quote_all(relation.table->key), relation.quoted));
    if (is_sorted != "f") continue;
    baseline.rules().force_row_security();
    server.execute(relation.sorting);
    transaction.commit();
  }
}

}  // namespace runabout
