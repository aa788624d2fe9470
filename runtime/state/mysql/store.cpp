// A MySQL database is claimed by a named lock, and copied by replaying its definitions and copying its rows.
#include "state/mysql/store.hpp"

#include <cctype>

#include "database/errors.hpp"
#include "state/mysql/feed.hpp"
#include "state/mysql/log.hpp"
#include "state/server/store.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

/// Whether `sql` seems to hold a name that is qualified by `database`.
bool mentions(const std::string& sql, const std::string& database) {
  const std::string text = replace_all(sql, "`", "");
  for (std::size_t at = 0; (at = text.find(database + ".", at + 1)) != std::string::npos;) {
    if (!std::isalnum(static_cast<unsigned char>(text[at - 1])) && text[at - 1] != '_') return true;
  }
  return false;
}

/// In a copy, code that names its database would still write to the original, as would a table whose rows
/// are elsewhere.
void check_portable(MysqlConnection& original, const std::vector<Definition>& code) {
  const auto refuse = [&](std::string_view kind, std::string_view name, std::string_view cause) {
    throw environment_error("unsupported_schema", "cannot copy {}: the {} {} {}",
                            original.address().display(), kind, name, cause);
  };
  for (const Definition& each : code) {
    if (each.create.empty())
      refuse(lower_case(each.kind), each.name, "is hidden from this user. Connect as its definer");
    if (mentions(each.create, original.address().path))
      refuse(lower_case(each.kind), each.name, "names the database. Take the name out of it");
  }
  for (const auto& [name, storage] : table_storage(original)) {
    if (storage == Storage::elsewhere)
      refuse("table", name, "has an engine that cannot be copied. Make it InnoDB");
  }
}

class MysqlStore final : public ServerStore {
 public:
  using ServerStore::ServerStore;

  void claim() override {
    claimant_ = MysqlConnection::restorer(address(), std::chrono::seconds(10));
    const std::string lock = fmt::format(
        "SELECT get_lock(concat('runabout_', left(sha2(database(), 256), 32)), {})",
        std::chrono::ceil<std::chrono::seconds>(claim_patience).count());  // MySQL drops a fraction
    if (claimant_->select_one(lock) != "1") throw in_use(address());
  }

  void end_stray_sessions() override { static_cast<MysqlConnection&>(*claimant_).end_our_busy_sessions(); }

 private:
  void empty_tables(const Texts& tables) override {
    if (!truncator_) truncator_ = MysqlConnection::restorer(address(), lock_timeout());
    MysqlConnection& writer = *truncator_;
    explaining_failure(writer, "truncate tables of", [&] {
      const std::vector<Table> named = writer.tables_named(tables);
      if (!std::exchange(has_truncated_, true)) check_restorable(writer, named);
      for (const Table& table : named) writer.execute("TRUNCATE " + table.quoted);
    });
  }

  void check_restorable(MysqlConnection& restorer, const std::vector<Table>& tables) const {
    const std::map<std::string, Storage> storage = table_storage(restorer);
    const std::vector<Definition> all = definitions(restorer);
    for (const Table& table : tables) {
      std::vector<Definition> triggers = all;
      std::erase_if(triggers, [&](const Definition& each) { return each.table != table.name; });
      if (storage.at(table.name) <= Storage::plain && can_make_all(restorer, triggers)) continue;
      throw environment_error("unsupported_schema",
                              "cannot truncate {} in {}: its engine, history or triggers would keep its rows "
                              "from being put back. Use the default reset",
                              table.name, address().display());
    }
  }

  std::unique_ptr<ShadowSnapshot> new_snapshot() override {
    return std::make_unique<MysqlSnapshot>(address(), lock_timeout());
  }

  void install_feed(ShadowSnapshot& snapshot) override {
    auto& baseline = static_cast<MysqlSnapshot&>(snapshot);
    const auto do_without = [&](std::string_view cause, std::string_view remedy) {
      remove_log(baseline.connection());
      log_note(
          fmt::format("{} allows runabout no triggers ({}), so a reset compares each table that was written. "
                      "For large tables, {}",
                      address().display(), cause, remedy));
    };
    // The app's write would fail, once our trigger added one to an InnoDB table.
    if (baseline.connection().select_one("SELECT 0 /*!80000 OR @@enforce_gtid_consistency = 'ON' */") ==
        "1") {
      for (const Table& table : baseline.tables()) {
        if (baseline.storage(table) != Storage::innodb)
          return do_without(fmt::format("it has GTIDs, and {} is not InnoDB", table.name),
                            "make all tables InnoDB");
      }
    }
    try {
      install_log(baseline);
    } catch (const SqlError& error) {
      do_without(error.what(), "set log_bin_trust_function_creators=1 on the server");
    }
  }

  std::unique_ptr<Feed> feed_on(std::unique_ptr<ShadowSnapshot> snapshot) override {
    std::unique_ptr<MysqlSnapshot> baseline(static_cast<MysqlSnapshot*>(snapshot.release()));
    const auto open = has_log(*baseline) ? mysql_logged_feed : mysql_comparing_feed;
    return open(std::move(baseline));
  }

  void remove_feed(Connection& restorer) override { remove_log(static_cast<MysqlConnection&>(restorer)); }

  Texts databases_on_server(Connection& connection) override {
    return connection.select_column("SHOW DATABASES");
  }

  /// Its side database goes first, as only its name leads there.
  void drop_database(Connection& connection, const std::string& name) override {
    for (const std::string& database : {sibling_name(name), name}) {
      if (!connection
               .select_one("SELECT 1 FROM information_schema.schemata WHERE schema_name = :name", {database})
               .empty())
        connection.execute("DROP DATABASE " + connection.quote(database));
    }
  }

  void copy_to(Connection& connection, const Address& target) override {
    auto& original = static_cast<MysqlConnection&>(connection);
    const std::string qualifier = original.quote(address().path) + ".";
    std::vector<Definition> storage;
    std::vector<Definition> code;
    for (Definition& definition : definitions(original)) {
      const bool is_storage = definition.kind == "TABLE" || definition.kind == "SEQUENCE";
      if (is_storage) definition.create = replace_all(definition.create, "nextval(" + qualifier, "nextval(");
      (is_storage ? storage : code).push_back(std::move(definition));
    }
    check_portable(original, code);
    original.execute(fmt::format("CREATE DATABASE {} COLLATE {}", original.quote(target.path),
                                 original.select_one("SELECT @@collation_database")));

    const std::unique_ptr<MysqlConnection> copy = MysqlConnection::restorer(target, original.lock_timeout());
    create_all(*copy, storage);
    Named statements;
    for (const Table& table : original.schema().tables)
      statements[table.name] = copy_rows(*copy, table, qualifier + table.quoted, table.quoted);
    fill_tables(*copy, statements);
    const Named counters = auto_increments(*copy);
    for (const auto& [table, next] : auto_increments(original)) {
      if (counters.at(table) != next) restart_auto_increment(*copy, table, next);
    }
    for (const Definition& each : storage) {
      if (each.kind == "SEQUENCE") restart_sequence(*copy, each.name, sequence_state(original, each.name));
    }
    create_all(*copy, std::move(code));
  }

  std::unique_ptr<MysqlConnection> truncator_;
  bool has_truncated_ = false;
};

}  // namespace

std::unique_ptr<Store> mysql_store(const Address& address, const StoreOptions& options) {
  return std::make_unique<MysqlStore>(address, options);
}

}  // namespace runabout
