#include "state/postgres/catalog.hpp"

#include <algorithm>

#include "support/percent.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// Every write gives a row a newer xmin. The parts are the count of rows, the sum of their ages and the age
/// of the newest, with ages counted from the first transaction there is, so that they do not grow.
constexpr std::string_view xmin_signature =
    "count(*), sum(age(xmin)) - count(*) * age('3'::xid), min(age(xmin))::bigint - age('3'::xid)";

}  // namespace

std::map<std::string, TableRights> table_rights(PostgresConnection& connection) {
  std::map<std::string, TableRights> rights;
  for (const auto& [quoted, partitioned, owned, writable, refillable] : connection.select<5>(about_the_app(R"(
      SELECT quoted, relkind = 'p', owned, has_table_privilege(c.oid, 'UPDATE, DELETE, TRUNCATE'),
             owned AND c.oid NOT IN (SELECT confrelid FROM pg_constraint JOIN pg_class r ON r.oid = conrelid
                                     WHERE NOT pg_has_role(r.relowner, 'USAGE'))
      FROM app_class c, pg_has_role(relowner, 'USAGE') owned
      WHERE relkind IN ('r', 'p') AND has_schema_privilege(relnamespace, 'USAGE')
        AND (owned OR has_table_privilege(c.oid, 'SELECT') AND NOT row_security_active(c.oid)))"))) {
    rights[quoted] = {partitioned == "t", owned == "t", writable == "t", refillable == "t"};
  }
  return rights;
}

std::vector<ShadowedTable> shadowed_tables(PostgresConnection& connection,
                                           const std::map<std::string, TableRights>& rights) {
  const Named own_types = connection.select_pairs(
      "SELECT DISTINCT format_type(atttypid, atttypmod), '' "
      "FROM pg_attribute JOIN pg_type t ON t.oid = atttypid "
      "WHERE typnamespace <> 'pg_catalog'::regnamespace");
  std::vector<ShadowedTable> tables;
  for (const Table& table : connection.schema().tables) {
    const auto right = rights.find(table.quoted);
    if (right == rights.end()) continue;
    // A shadow stores the app's own types as text, or it would keep the app from dropping them.
    Texts cells;
    for (const Column& column : table.columns) {
      const std::string name = connection.quote(column.name);
      cells.push_back(own_types.contains(column.type) ? fmt::format("{0}::text AS {0}", name) : name);
    }
    // A partitioned table stands for its partitions, whereas a table that inherits is one of its own.
    // CLUSTER keeps each row's xmin, but gives the table a new file.
    tables.push_back(
        {table, (right->second.is_partitioned ? "" : "ONLY ") + table.quoted, join(cells, ", "),
         fmt::format("md5(ROW({})::text)", connection.quote_all(table.column_names())),
         fmt::format("concat_ws(' ', {}, pg_relation_filenode(min(tableoid)))", xmin_signature)});
  }
  return tables;
}

Named definitions(PostgresConnection& connection) {
  Named digests = connection.select_pairs(about_the_app(R"(
      SELECT name, md5(string_agg(part, ' ' ORDER BY part COLLATE "C")) FROM (
        SELECT CASE relkind WHEN 'S' THEN 'sequence ' WHEN 'v' THEN 'view ' WHEN 'c' THEN 'type ' ELSE 'table ' END
               || quoted, ROW(relkind, relpersistence, relrowsecurity, relforcerowsecurity,
                              pg_get_expr(relpartbound, c.oid), part)::text
        FROM app_class c LEFT JOIN (
          SELECT attrelid, ROW(attname, format_type(atttypid, atttypmod), attnotnull, attidentity,
                               attgenerated, attcollation, pg_get_expr(adbin, adrelid))::text
          FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
          WHERE attnum > 0 AND NOT attisdropped AND attrelid IN (SELECT oid FROM app_class WHERE relkind NOT IN ('i', 'I'))
          UNION ALL SELECT conrelid, conname || pg_get_constraintdef(oid) FROM pg_constraint
          WHERE conparentid = 0 AND conrelid IN (SELECT oid FROM app_class)
          UNION ALL SELECT indrelid, pg_get_indexdef(indexrelid) FROM pg_index
          WHERE indexrelid IN (SELECT oid FROM app_class)
          UNION ALL SELECT tgrelid, tgenabled::text || pg_get_triggerdef(oid) FROM pg_trigger
          WHERE NOT tgisinternal AND tgname !~ '^runabout_(race|feed)'
          UNION ALL SELECT ev_class, ev_enabled::text || pg_get_ruledef(oid) FROM pg_rewrite
          WHERE ev_class IN (SELECT oid FROM app_class)
          UNION ALL SELECT polrelid, ROW(polname, polcmd, polroles, pg_get_expr(polqual, polrelid),
                                         pg_get_expr(polwithcheck, polrelid))::text FROM pg_policy
          UNION ALL SELECT seqrelid, ROW(seqtypid, seqstart, seqincrement, seqmax, seqmin, seqcache, seqcycle)::text
          FROM pg_sequence
        ) parts (owner, part) ON owner = c.oid
        WHERE relkind NOT IN ('i', 'I')
        UNION ALL SELECT format('schema %I', nspname), '' FROM app_schema
        UNION ALL SELECT 'function ' || oid::regprocedure, ROW(prorettype, prosrc, proconfig)::text FROM pg_proc
        WHERE pronamespace IN (SELECT oid FROM app_schema)
        UNION ALL SELECT 'type ' || t.oid::regtype, ROW(typbasetype, enumsortorder, enumlabel, pg_get_constraintdef(k.oid))::text
        FROM pg_type t LEFT JOIN pg_enum ON enumtypid = t.oid LEFT JOIN pg_constraint k ON contypid = t.oid
        WHERE typtype IN ('d', 'e', 'r') AND typnamespace IN (SELECT oid FROM app_schema)
      ) objects (name, part) GROUP BY name)"));
  const Named column_numbers = connection.select_pairs(about_the_app(R"(
      SELECT 'table ' || quoted, string_agg(attnum::text, ' ' ORDER BY attname)
      FROM app_class c JOIN pg_attribute ON attrelid = c.oid
      WHERE relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped GROUP BY quoted)"));
  for (const auto& [table, numbers] : column_numbers) digests[table] += " " + numbers;
  return digests;
}

Named routine_definitions(PostgresConnection& connection) {
  Named all = connection.select_pairs(about_the_app(R"(
      SELECT 'function ' || oid::regprocedure, pg_get_functiondef(oid) FROM pg_proc
      WHERE pronamespace IN (SELECT oid FROM app_schema) AND prokind <> 'a'
        AND oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_proc'::regclass AND deptype IN ('e', 'i')))"));
  for (auto& [name, statement] : all) statement = percent_encode(statement);
  return all;
}

bool can_hold_the_same_rows(const Named& definitions, const Named& others) {
  return std::ranges::equal(definitions, others, [](const auto& a, const auto& b) {
    return a.first == b.first && split(a.second, ' ').front() == split(b.second, ' ').front();
  });
}

Texts drop_statements(PostgresConnection& connection) {
  // What is inherited goes with what it is inherited from, and cannot be dropped alone. A partition is
  // detached first, or it would take along the foreign keys that refer to its table.
  return connection.select_column(about_the_app(R"(
      SELECT statement FROM (
        SELECT -1, format('ALTER TABLE %s DETACH PARTITION %s', inhparent::regclass, quoted)
        FROM pg_inherits JOIN app_class c ON c.oid = inhrelid WHERE relispartition AND relkind NOT IN ('i', 'I')
        UNION ALL SELECT 0, format('DROP EXTENSION IF EXISTS %I CASCADE', extname) FROM pg_extension
        UNION ALL SELECT 1, format('DROP SCHEMA IF EXISTS %I CASCADE', nspname) FROM app_schema
        UNION ALL SELECT CASE WHEN relkind IN ('S', 'i', 'I') THEN 5 ELSE 2 END, format('DROP %s IF EXISTS %s CASCADE',
            CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW' WHEN 'f' THEN 'FOREIGN TABLE'
                         WHEN 'S' THEN 'SEQUENCE' WHEN 'c' THEN 'TYPE' WHEN 'i' THEN 'INDEX' WHEN 'I' THEN 'INDEX'
                         ELSE 'TABLE' END, quoted)
        FROM app_class WHERE NOT (relispartition AND relkind IN ('i', 'I'))
        UNION ALL SELECT 3, format('ALTER TABLE IF EXISTS %s DROP COLUMN IF EXISTS %I CASCADE', quoted, attname)
        FROM pg_attribute JOIN app_class c ON c.oid = attrelid
        WHERE relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped AND attinhcount = 0
        UNION ALL SELECT 4, format('ALTER TABLE IF EXISTS %s DROP CONSTRAINT IF EXISTS %I CASCADE', quoted, conname)
        FROM pg_constraint JOIN app_class c ON c.oid = conrelid WHERE coninhcount = 0 AND contype <> 't'
        UNION ALL SELECT 6, format('DROP TRIGGER IF EXISTS %I ON %s', tgname, quoted)
        FROM pg_trigger JOIN app_class c ON c.oid = tgrelid 
        WHERE NOT tgisinternal AND tgparentid = 0 AND tgname !~ '^runabout_feed'
        UNION ALL SELECT 6, format('DROP RULE IF EXISTS %I ON %s', rulename, quoted)
        FROM pg_rewrite JOIN app_class c ON c.oid = ev_class WHERE rulename <> '_RETURN'
        UNION ALL SELECT 6, format('DROP POLICY IF EXISTS %I ON %s', polname, quoted)
        FROM pg_policy JOIN app_class c ON c.oid = polrelid
        UNION ALL SELECT 7, format('DROP TYPE IF EXISTS %s CASCADE', oid::regtype) FROM pg_type
        WHERE typtype IN ('d', 'e', 'r') AND typnamespace IN (SELECT oid FROM app_schema)
        UNION ALL SELECT 8, format('DROP ROUTINE IF EXISTS %s CASCADE', oid::regprocedure) FROM pg_proc
        WHERE pronamespace IN (SELECT oid FROM app_schema)
      ) statements (turn, statement) ORDER BY turn)"));
}

std::string catalog_fingerprint(PostgresConnection& connection) {
  static const std::string sql = [] {
    constexpr int first_user_oid = 16384;
    Texts parts;
    for (const auto& [catalog, key] : Named{{"pg_attrdef", "oid"},
                                            {"pg_attribute", "attrelid"},
                                            {"pg_class", "oid"},
                                            {"pg_constraint", "oid"},
                                            {"pg_enum", "oid"},
                                            {"pg_namespace", "oid"},
                                            {"pg_policy", "oid"},
                                            {"pg_proc", "oid"},
                                            {"pg_rewrite", "oid"},
                                            {"pg_sequence", "seqrelid"},
                                            {"pg_trigger", "oid"},
                                            {"pg_type", "oid"}}) {
      parts.push_back(fmt::format("(SELECT concat_ws(' ', {}) FROM {} WHERE {} >= {})", xmin_signature,
                                  catalog, key, first_user_oid));
    }
    return "SELECT concat_ws(',', " + join(parts, ", ") + ")";
  }();
  return connection.select_one(sql);
}

}  // namespace runabout
