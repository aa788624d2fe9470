#include "database/postgres/catalog.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace runabout {
namespace {

/// Every write gives a row a newer xmin. The parts are the count of rows, the sum of their ages and the age
/// of the newest, with ages counted from the first transaction there is, so that they do not grow.
constexpr const char* xmin_signature =
    "concat_ws(' ', count(*), sum(age(xmin)) - count(*) * age('3'::xid), min(age(xmin))::bigint - "
    "age('3'::xid))";

struct Column {
  std::string name;
  std::string own_type;  ///< Empty for a type of PostgreSQL's.
  bool generated = false;
};

/// A shadow stores the app's own types as text, or it would keep the app from dropping them.
void plan_cells(ShadowedTable& table, const std::vector<Column>& columns, PostgresConnection& connection) {
  std::vector<std::string> cells;
  std::vector<std::string> insert_cells;
  for (const Column& column : columns) {
    const std::string name = connection.quote(column.name);
    table.columns.push_back(column.name);
    cells.push_back(column.own_type.empty() ? name : fmt::format("{0}::text AS {0}", name));
    if (column.generated) continue;
    table.writable.push_back(column.name);
    insert_cells.push_back(column.own_type.empty() ? name : name + "::" + column.own_type);
  }
  table.cells = join(cells, ", ");
  table.insert_cells = join(insert_cells, ", ");
  table.digest = fmt::format("md5(ROW({})::text)", connection.quote_all(table.columns));
}

}  // namespace

std::string about_the_app(std::string_view select) {
  return fmt::format(R"(
      WITH app_schema AS (
        SELECT oid, nspname FROM pg_namespace
        WHERE nspname !~ '^(pg_|information_schema$|runabout_(found|baseline|step|race)$)'),
      app_class AS (
        SELECT c.*, n.nspname, format('%I.%I', n.nspname, c.relname) AS quoted
        FROM pg_class c JOIN app_schema n ON n.oid = c.relnamespace
        WHERE c.oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e'))
      {})",
                     select);
}

std::vector<ShadowedTable> shadowed_tables(PostgresConnection& connection) {
  const Rows found = connection.query(about_the_app(R"(
      SELECT c.quoted, CASE WHEN pg_table_is_visible(c.oid) THEN c.relname ELSE c.nspname || '.' || c.relname END,
             c.relkind = 'p', a.attname,
             (SELECT format_type(t.oid, a.atttypmod) FROM pg_type t
              WHERE t.oid = a.atttypid AND t.typnamespace <> 'pg_catalog'::regnamespace),
             a.attgenerated <> '',
             (SELECT array_position(conkey, a.attnum) FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p')
      FROM app_class c LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
      WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition
      ORDER BY c.nspname, c.relname, a.attnum)"));

  std::vector<ShadowedTable> tables;
  for (auto row = found.rows.begin(); row != found.rows.end();) {
    ShadowedTable table{{text_of(row->at(1)), text_of(row->at(0))}};
    // A partitioned table stands for its partitions, whereas a table that inherits is one of its own.
    table.live = (std::get<bool>(row->at(2)) ? "" : "ONLY ") + table.quoted;
    table.signature = xmin_signature;
    std::vector<Column> columns;
    std::map<std::int64_t, std::string> key;
    for (; row != found.rows.end() && text_of(row->at(0)) == table.quoted; ++row) {
      if (row->at(3).is_null()) continue;
      columns.push_back({text_of(row->at(3)), plain_text(row->at(4)), std::get<bool>(row->at(5))});
      if (!row->at(6).is_null()) key[integer_of(row->at(6))] = columns.back().name;
    }
    for (const auto& [position, column] : key) table.key.push_back(column);
    plan_cells(table, columns, connection);
    tables.push_back(std::move(table));
  }
  return tables;
}

std::vector<Table> PostgresConnection::tables() {
  const std::vector<ShadowedTable> all = shadowed_tables(*this);
  return {all.begin(), all.end()};
}

Named definitions(PostgresConnection& connection) {
  Named digests = by_name(connection.query(about_the_app(R"(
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
          UNION ALL SELECT indrelid, pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid IN (SELECT oid FROM app_class)
          UNION ALL SELECT tgrelid, tgenabled::text || pg_get_triggerdef(oid) FROM pg_trigger
          WHERE NOT tgisinternal AND tgname <> 'runabout_race'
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
        UNION ALL SELECT 'large object ' || oid, '' FROM pg_largeobject_metadata
      ) objects (name, part) GROUP BY name)")));
  const Named column_numbers = by_name(connection.query(about_the_app(R"(
      SELECT 'table ' || quoted, string_agg(attnum::text, ' ' ORDER BY attname)
      FROM app_class c JOIN pg_attribute ON attrelid = c.oid
      WHERE relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped GROUP BY quoted)")));
  for (const auto& [table, numbers] : column_numbers) digests[table] += " " + numbers;
  return digests;
}

bool can_hold_the_same_rows(const Named& definitions, const Named& others) {
  return std::ranges::equal(definitions, others, [](const auto& a, const auto& b) {
    return a.first == b.first && split(a.second, ' ').front() == split(b.second, ' ').front();
  });
}

std::vector<std::string> drop_statements(PostgresConnection& connection) {
  // What is inherited goes with what it is inherited from, and cannot be dropped alone. A partition is
  // detached first, or it would take along the foreign keys that refer to its table.
  return first_column(connection.query(about_the_app(R"(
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
        FROM pg_trigger JOIN app_class c ON c.oid = tgrelid WHERE NOT tgisinternal AND tgparentid = 0
        UNION ALL SELECT 6, format('DROP RULE IF EXISTS %I ON %s', rulename, quoted)
        FROM pg_rewrite JOIN app_class c ON c.oid = ev_class WHERE rulename <> '_RETURN'
        UNION ALL SELECT 6, format('DROP POLICY IF EXISTS %I ON %s', polname, quoted)
        FROM pg_policy JOIN app_class c ON c.oid = polrelid
        UNION ALL SELECT 7, format('DROP TYPE IF EXISTS %s CASCADE', oid::regtype) FROM pg_type
        WHERE typtype IN ('d', 'e', 'r') AND typnamespace IN (SELECT oid FROM app_schema)
        UNION ALL SELECT 8, format('DROP ROUTINE IF EXISTS %s CASCADE', oid::regprocedure) FROM pg_proc
        WHERE pronamespace IN (SELECT oid FROM app_schema)
        UNION ALL SELECT 9, format('SELECT lo_unlink(%s)', oid) FROM pg_largeobject_metadata
      ) statements (turn, statement) ORDER BY turn)")));
}

std::string catalog_fingerprint(PostgresConnection& connection) {
  static const std::string sql = [] {
    constexpr int first_user_oid = 16384;
    std::vector<std::string> parts;
    for (const auto& [catalog, key] : Named{{"pg_attrdef", "oid"},
                                            {"pg_attribute", "attrelid"},
                                            {"pg_class", "oid"},
                                            {"pg_constraint", "oid"},
                                            {"pg_enum", "oid"},
                                            {"pg_largeobject_metadata", "oid"},
                                            {"pg_namespace", "oid"},
                                            {"pg_policy", "oid"},
                                            {"pg_proc", "oid"},
                                            {"pg_rewrite", "oid"},
                                            {"pg_sequence", "seqrelid"},
                                            {"pg_trigger", "oid"},
                                            {"pg_type", "oid"}}) {
      parts.push_back(
          fmt::format("(SELECT {} FROM {} WHERE {} >= {})", xmin_signature, catalog, key, first_user_oid));
    }
    return "SELECT concat_ws(',', " + join(parts, ", ") + ")";
  }();
  return text_of(only_cell(connection.query(sql)));
}

std::vector<std::string> obstacles(PostgresConnection& connection) {
  return first_column(connection.query(about_the_app(R"(
      SELECT format(CASE
          WHEN relkind = 'm' THEN 'the materialized view %s, whose rows cannot be written'
          WHEN relkind = 'f' THEN 'the foreign table %s, whose rows are elsewhere'
          WHEN NOT pg_has_role(relowner, 'USAGE') THEN '%s, which belongs to %s and not to the user in the URL'
          ELSE 'the row security that is forced on %s' END, quoted, relowner::regrole)
      FROM app_class
      WHERE relkind IN ('m', 'f')
         OR relkind IN ('r', 'p', 'S') AND (NOT pg_has_role(relowner, 'USAGE') OR row_security_active(oid))
      UNION ALL SELECT format('the event trigger %I, which a reset would fire', evtname)
      FROM pg_event_trigger WHERE evtenabled IN ('O', 'A')
      UNION ALL SELECT format('the constraint %I on the domain %s, which is NOT VALID', conname, contypid::regtype)
      FROM pg_constraint WHERE contypid <> 0 AND NOT convalidated
      UNION ALL SELECT format('large objects, such as %s', min(oid)) FROM pg_largeobject_metadata HAVING count(*) > 0
      ORDER BY 1 LIMIT 10)")));
}

}  // namespace runabout
