// Triggers make the write of the chosen row wait for a named lock that we hold.
#include <algorithm>

#include "database/mysql/work_lock.hpp"
#include "database/trigger_trap.hpp"

namespace runabout {
namespace {

class MysqlTrap final : public TriggerTrap {
 public:
  MysqlTrap(MysqlConnection& connection, const Table& table, std::int64_t nth)
      : TriggerTrap(connection),
        connection_(connection),
        gate_(fmt::format("'{}_gate_{}'", trap_prefix, connection.id())),
        caught_(fmt::format("'{}_caught_{}'", trap_prefix, connection.id())) {
    // An id counter numbers the writes: it ignores rollbacks and makes nobody wait. What a trigger does to
    // last_insert_id() ends with it. With GTIDs, no statement may write both InnoDB and another engine.
    const std::string engine = connection.select_one(
        app_tables("IF(engine = 'InnoDB', engine, 'MyISAM')", "table_name = :name"), {table.name});
    std::string script = fmt::format(
        "DO get_lock({}, 0); CREATE TABLE {} (ticket bigint AUTO_INCREMENT PRIMARY KEY) ENGINE = {}", gate_,
        trap_prefix, engine);
    for (const char* event : {"insert", "update", "delete"}) {
      script += fmt::format(R"(;
          CREATE TRIGGER {prefix}_{event} BEFORE {event} ON {table} FOR EACH ROW
          IF connection_id() <> {us} THEN
            INSERT INTO {prefix} VALUES (NULL);
            IF last_insert_id() = @@auto_increment_offset + ({nth} - 1) * @@auto_increment_increment THEN
              DO get_lock({caught}, 0), get_lock({gate}, 86400), release_lock({gate}), release_lock({caught});
            END IF;
          END IF)",
                            fmt::arg("prefix", trap_prefix), fmt::arg("event", event),
                            fmt::arg("table", table.quoted), fmt::arg("us", connection.id()),
                            fmt::arg("nth", nth), fmt::arg("caught", caught_), fmt::arg("gate", gate_));
    }
    try {
      const WorkLock lock(connection);
      connection.query(script);
    } catch (const SqlError&) {
      remove_quietly();
      throw;
    }
  }

  ~MysqlTrap() override { remove_quietly(); }

  bool holding() override { return !released_ && !caught_writer().empty(); }

  /// Without the PROCESS privilege, waits for row locks show only as a count for the whole server. One of
  /// those is ours if a statement on this database also stays unfinished for several polls.
  bool competitor_blocked() override {
    constexpr int telling_polls = 5;
    const auto running = connection_.select<3>(
        "SELECT id, info, state = 'User lock' OR state LIKE 'Waiting for%lock' "
        "FROM information_schema.processlist WHERE db = database() AND info IS NOT NULL "
        "AND id NOT IN (connection_id(), :caught) ORDER BY id",
        {caught_writer()});
    const bool waits = std::ranges::any_of(running, [](const auto& row) { return row[2] == "1"; }) ||
                       (!running.empty() && row_lock_waits());
    polls_waiting_ = waits && running == last_running_ ? polls_waiting_ + 1 : 0;
    last_running_ = running;
    return polls_waiting_ >= telling_polls;
  }

  void release() override {
    if (!std::exchange(released_, true)) connection_.execute("DO release_lock(" + gate_ + ")");
  }

 private:
  std::string caught_writer() { return connection_.select_one("SELECT is_used_lock(" + caught_ + ")"); }

  bool row_lock_waits() {
    return connection_.select<2>("SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_current_waits'").at(0)[1] != "0";
  }

  MysqlConnection& connection_;
  std::string gate_;    ///< The name of a lock, as a literal.
  std::string caught_;  ///< Likewise; the caught writer holds it.
  std::vector<std::array<std::string, 3>> last_running_;
  int polls_waiting_ = 0;
  bool released_ = false;
};

}  // namespace

std::unique_ptr<WriteTrap> MysqlConnection::set_trap(const Table& table, std::int64_t nth, Duration) {
  return std::make_unique<MysqlTrap>(*this, table, nth);
}

void MysqlConnection::remove_trap() {
  const WorkLock lock(*this);
  // The table is made first and dropped last, so without it there are no triggers.
  const std::string tickets(trap_prefix);
  if (select_one(
          "SELECT 1 FROM information_schema.tables WHERE table_schema = database() AND table_name = :name",
          {tickets})
          .empty())
    return;
  for (const char* event : {"insert", "update", "delete"})
    execute(fmt::format("DROP TRIGGER IF EXISTS {}_{}", trap_prefix, event));
  execute("DROP TABLE " + tickets);
}

}  // namespace runabout
