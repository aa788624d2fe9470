// A trigger makes the chosen statement wait for an advisory lock that we hold.
#include "database/cells.hpp"
#include "database/postgres/connection.hpp"
#include "database/trigger_trap.hpp"

namespace runabout {
namespace {

class PostgresTrap final : public TriggerTrap {
 public:
  PostgresTrap(PostgresConnection& connection, const Table& table, std::int64_t nth)
      : TriggerTrap(connection), connection_(connection) {
    // Writes are counted with setval under a lock, since nextval would change what lastval() tells the app.
    connection.query(take_work_lock() +
                     fmt::format(R"(
        CREATE SCHEMA {schema};
        CREATE SEQUENCE {schema}.writes MINVALUE 0;
        CREATE FUNCTION {schema}.hold() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
        SET search_path = pg_catalog, pg_temp AS $$
        DECLARE ticket bigint;
        BEGIN
          PERFORM pg_advisory_lock({key}, {ticket_lock});
          SELECT setval('{schema}.writes', last_value + 1) INTO ticket FROM {schema}.writes;
          PERFORM pg_advisory_unlock({key}, {ticket_lock});
          IF ticket = {nth} THEN PERFORM pg_advisory_xact_lock_shared({key}, {gate}); END IF;
          RETURN NULL;
        END $$;
        CREATE TRIGGER {schema} BEFORE INSERT OR UPDATE OR DELETE ON {table} FOR EACH STATEMENT
        WHEN (pg_backend_pid() <> {us}) EXECUTE FUNCTION {schema}.hold();
        SELECT pg_advisory_lock({key}, {gate}))",
                                 fmt::arg("schema", trap_prefix), fmt::arg("key", advisory_key),
                                 fmt::arg("ticket_lock", +trap_ticket_lock),
                                 fmt::arg("gate", +trap_gate_lock), fmt::arg("nth", nth),
                                 fmt::arg("table", table.quoted), fmt::arg("us", connection.process_id())));
  }

  ~PostgresTrap() override { remove_quietly(); }

  bool holding() override { return waiter_for(connection_.process_id()).has_value(); }

  bool competitor_blocked() override {
    const auto caught = waiter_for(connection_.process_id());
    return caught && waiter_for(*caught);
  }

  void release() override {
    if (std::exchange(released_, true)) return;
    connection_.query("SELECT pg_advisory_unlock($1, $2)", Row{advisory_key, +trap_gate_lock});
  }

 private:
  /// A server process that waits for a lock of `holder`.
  std::optional<std::int64_t> waiter_for(std::int64_t holder) {
    const Rows found = connection_.query(
        "SELECT pid FROM pg_locks WHERE CASE WHEN NOT granted THEN $1 = ANY (pg_blocking_pids(pid)) END "
        "LIMIT 1",
        Row{holder});
    return found.rows.empty() ? std::nullopt : std::optional(integer_of(only_cell(found)));
  }

  PostgresConnection& connection_;
  bool released_ = false;
};

}  // namespace

std::unique_ptr<WriteTrap> PostgresConnection::trap_write(const Table& table, std::int64_t nth, Duration) {
  return std::make_unique<PostgresTrap>(*this, table, nth);
}

void PostgresConnection::clean_up() {
  // The trigger goes first: a writer locks its table and then the sequence, and the other order would
  // deadlock.
  query(take_work_lock() +
        fmt::format("DROP FUNCTION IF EXISTS {0}.hold() CASCADE; DROP SCHEMA IF EXISTS {0} CASCADE",
                    trap_prefix));
}

}  // namespace runabout
