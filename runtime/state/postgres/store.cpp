// A PostgreSQL database is claimed by an advisory lock, and copied by using it as a template.
#include "state/postgres/store.hpp"

#include "database/client_options.hpp"
#include "database/errors.hpp"
#include "state/postgres/feed.hpp"
#include "state/postgres/log.hpp"
#include "state/server/store.hpp"
#include "support/child.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

using namespace std::chrono_literals;

/// Waits a moment, since a session of our own may be on its way out.
bool has_other_sessions(Connection& connection) {
  for (const Instant start = now(); now() - start < claim_patience; pause_for(5ms)) {
    if (connection
            .select_one("SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                        "AND pid <> pg_backend_pid() AND usesysid IS NOT NULL")
            .empty())
      return false;
  }
  return true;
}

/// The password goes by the environment, where `ps` does not show it.
void dump_into(Address source, Address copy) {
  const std::string password = std::exchange(source.password, "");
  copy.password.clear();
  Command command{fmt::format("pg_dump --format=custom {} | pg_restore --exit-on-error --dbname={}",
                              shell_quote(libpq_url(source)), shell_quote(libpq_url(copy)))};
  command.written = "pg_dump | pg_restore";
  if (!password.empty()) command.environment.push_back({"PGPASSWORD", password});
  try {
    run_command(command, 24h);
  } catch (const Error& error) {
    throw environment_error("reset_failed", "cannot copy {}: other sessions are connected to it, and {}",
                            source.display(), error.what());
  }
}

/// A new database has none of the original's grants, nor its settings, such as the search path.
void copy_settings(Connection& original, Connection& copy) {
  const Texts scripts = original.select_column(R"(
      WITH original AS (SELECT *, CAST(:copy AS text) AS copy FROM pg_database WHERE datname = current_database())
      SELECT script FROM (
        SELECT 0, format('REVOKE ALL ON DATABASE %I FROM PUBLIC', copy) FROM original WHERE datacl IS NOT NULL
        UNION ALL SELECT 1, format('GRANT %s ON DATABASE %I TO %s', privilege_type, copy,
                                   coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC'))
        FROM original, aclexplode(datacl)
        UNION ALL SELECT 2, format('SELECT set_config(%L, %L, true); ALTER %s DATABASE %I SET %I FROM CURRENT',
                                   name, substr(setting, length(name) + 2),
                                   CASE WHEN setrole <> 0 THEN format('ROLE %s IN', setrole::regrole) END, copy, name)
        FROM pg_db_role_setting JOIN original ON original.oid = setdatabase,
             unnest(setconfig) setting, split_part(setting, '=', 1) name
        WHERE setrole = 0 OR setrole::regrole = to_regrole(quote_ident(session_user))
           OR current_setting('is_superuser')::boolean
      ) scripts (turn, script) ORDER BY turn)",
                                               {copy.address().path});
  for (const std::string& script : scripts) copy.execute(script);
}

class PostgresStore final : public ServerStore {
 public:
  using ServerStore::ServerStore;

  void claim() override {
    claimant_ = connect(address(), claim_patience);
    try {
      claimant_->select_one(fmt::format("SELECT pg_advisory_lock({}, {})", advisory_key, +claim_lock));
    } catch (const LockTimeout&) {
      throw in_use(address());
    }
    claimant_->select_one(
        "SELECT set_config(name, CASE name WHEN 'lock_timeout' THEN '10s' ELSE '0' END, false) "
        "FROM pg_settings WHERE name IN ('idle_session_timeout', 'statement_timeout', 'lock_timeout')");
  }

  void end_stray_sessions() override {
    claimant_->select_one(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
        "WHERE datname = current_database() AND usename = session_user AND application_name = 'runabout' "
        "AND state = 'active' AND pid <> pg_backend_pid()");
  }

 private:
  void empty_tables(const Texts& tables) override {
    auto& server = static_cast<PostgresConnection&>(connection());
    explaining_failure(server, "truncate tables of", [&] {
      std::map<std::string, TableRights> rights = table_rights(server);
      TableSet emptied;
      Texts targets;
      for (const Table& table : server.tables_named(tables)) {
        if (!rights[table.quoted].can_refill) {
          throw environment_error(
              "unsupported_schema",
              "cannot truncate {} in {}: another user owns it or refers to it. Connect as that user",
              table.name, address().display());
        }
        emptied.insert(table.quoted);
        targets.push_back((rights[table.quoted].is_partitioned ? "" : "ONLY ") + table.quoted);
      }
      Transaction transaction(server);
      TableRules(server).run_without({.edited = emptied, .unlinked = emptied},
                                     "TRUNCATE " + join(targets, ", ") + " RESTART IDENTITY;");
      transaction.commit();
    });
  }

  std::unique_ptr<ShadowSnapshot> new_snapshot() override {
    return std::make_unique<PostgresSnapshot>(address(), lock_timeout());
  }
  void install_feed(ShadowSnapshot& baseline) override {
    install_postgres_feed(static_cast<PostgresSnapshot&>(baseline));
  }
  void remove_feed(Connection& restorer) override { remove_log(static_cast<PostgresConnection&>(restorer)); }

  std::unique_ptr<Feed> feed_on(std::unique_ptr<ShadowSnapshot> baseline) override {
    return postgres_feed(
        std::unique_ptr<PostgresSnapshot>(static_cast<PostgresSnapshot*>(baseline.release())));
  }

  Texts databases_on_server(Connection& connection) override {
    return connection.select_column("SELECT datname FROM pg_database");
  }

  void drop_database(Connection& connection, const std::string& name) override {
    connection.execute("DROP DATABASE IF EXISTS " + connection.quote(name) + " WITH (FORCE)");
  }

  /// A template is by far the quickest way, but takes having the database to ourselves.
  void copy_to(Connection& connection, const Address& copy) override {
    const bool is_shared = has_other_sessions(connection);
    // As JSON, since the columns of the locale differ from version to version.
    connection.execute(connection.select_one(R"(
        SELECT format('CREATE DATABASE %I TEMPLATE %I OWNER %s ENCODING %s LC_COLLATE %L LC_CTYPE %L %s',
                      CAST(:copy AS text), CAST(:source AS text), datdba::regrole, encoding, datcollate, datctype,
                      CASE j->>'datlocprovider' WHEN 'c' THEN 'LOCALE_PROVIDER libc'
                        WHEN 'b' THEN format('LOCALE_PROVIDER builtin BUILTIN_LOCALE %L', j->>'datlocale')
                        WHEN 'i' THEN format('LOCALE_PROVIDER icu ICU_LOCALE %L', coalesce(j->>'datlocale', j->>'daticulocale'))
                      END)
        FROM pg_database d, to_jsonb(d) j WHERE datname = current_database())",
                                             {copy.path, is_shared ? "template0" : address().path}));
    if (is_shared) dump_into(address(), copy);
    copy_settings(connection, *connect(copy, lock_timeout()));
  }
};

}  // namespace

std::unique_ptr<Store> postgres_store(const Address& address, const StoreOptions& options) {
  return std::make_unique<PostgresStore>(address, options);
}

}  // namespace runabout
