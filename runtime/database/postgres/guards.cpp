#include "database/postgres/guards.hpp"

#include <algorithm>

#include "database/errors.hpp"
#include "database/postgres/catalog.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace runabout {

Guards::Guards(PostgresConnection& connection) {
  // The first column is a `Kind`. A CHECK that is NOT VALID may be broken by rows that we must put back.
  const Rows found = connection.query(about_the_app(R"(
      SELECT kind,
             (SELECT json_agg(quoted) FROM app_class WHERE oid IN (
                coalesce(pg_partition_root(owner), owner), coalesce(pg_partition_root(other), other))),
             format('ALTER TABLE %s %s;', target, lift), format('ALTER TABLE %s %s;', target, reinstate)
      FROM (
        SELECT k.oid, CASE WHEN convalidated THEN 0 ELSE 2 END, conrelid, confrelid, quoted,
               format('DROP CONSTRAINT %I', conname),
               format('ADD CONSTRAINT %I %s', conname, pg_get_constraintdef(k.oid)) ||
               coalesce('; COMMENT ON CONSTRAINT ' || quote_ident(conname) || ' ON ' || quoted || ' IS ' ||
                        quote_literal(obj_description(k.oid, 'pg_constraint')), '')
        FROM pg_constraint k JOIN app_class c ON c.oid = conrelid
        WHERE conparentid = 0 AND coninhcount = 0 AND (contype = 'f' OR contype = 'c' AND NOT convalidated)
        UNION ALL
        SELECT t.oid, 2 - (tgtype & 1), tgrelid, tgrelid, 'ONLY ' || quoted, format('DISABLE TRIGGER %I', tgname),
               format('ENABLE %s TRIGGER %I', CASE tgenabled WHEN 'A' THEN 'ALWAYS' END, tgname)
        FROM pg_trigger t JOIN app_class c ON c.oid = tgrelid
        WHERE tgenabled IN ('O', 'A') AND relkind <> 'v' AND tgname <> 'runabout_race'
          AND (NOT tgisinternal OR tgparentid <> 0 AND tgconstraint = 0)
        UNION ALL
        SELECT r.oid, 2, ev_class, ev_class, quoted, format('DISABLE RULE %I', rulename),
               format('ENABLE %s RULE %I', CASE ev_enabled WHEN 'A' THEN 'ALWAYS' END, rulename)
        FROM pg_rewrite r JOIN app_class c ON c.oid = ev_class
        WHERE ev_enabled IN ('O', 'A') AND relkind IN ('r', 'p')
      ) guards (id, kind, owner, other, target, lift, reinstate)
      ORDER BY id)"));
  for (const Row& row : found.rows) {
    Guard guard{static_cast<Kind>(integer_of(row[0])), {}, text_of(row[2]), text_of(row[3])};
    const Value tables = parse_json(text_of(row[1]));
    for (const Value& table : std::get<List>(tables)) guard.tables.insert(text_of(table));
    guards_.push_back(std::move(guard));
  }
}

std::string Guards::around(const std::string& script, const Tables& refilled, const Tables& pruned) const {
  std::string before = "SET CONSTRAINTS ALL IMMEDIATE;";  // a table with pending checks cannot be altered
  std::string after;
  for (const Guard& guard : guards_) {
    const auto touches = [&](const Tables& tables) {
      return std::ranges::any_of(guard.tables,
                                 [&](const std::string& table) { return tables.contains(table); });
    };
    // A cascade that finds no row still sets off rules and statement triggers, so those are lifted
    // everywhere. So are unchecked constraints, under which an old row may have come to refer to a new one.
    const bool meddles = guard.kind == Kind::other
                             ? !pruned.empty() || !refilled.empty()
                             : touches(refilled) || (guard.kind == Kind::row_trigger && touches(pruned));
    if (!meddles) continue;
    before += guard.lift;
    after += guard.reinstate;
  }
  return before + script + after;
}

void PostgresConnection::truncate(const std::vector<std::string>& tables) {
  roll_back();
  if (tables.empty()) return;
  explaining_failure(*this, "truncate tables of", [&] {
    const std::vector<ShadowedTable> all = shadowed_tables(*this);
    Guards::Tables emptied;
    std::vector<std::string> targets;
    for (const Table& table : tables_named(tables)) {
      emptied.insert(table.quoted);
      targets.push_back(std::ranges::find(all, table.quoted, &Table::quoted)->live);
    }
    query("BEGIN;" +
          Guards(*this).around("TRUNCATE " + join(targets, ", ") + " RESTART IDENTITY;", emptied, {}) +
          "COMMIT");
  });
}

}  // namespace runabout
