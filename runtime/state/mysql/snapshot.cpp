#include "state/mysql/snapshot.hpp"

#include <algorithm>

#include "database/errors.hpp"
#include "database/mysql/work_lock.hpp"
#include "state/mysql/triggers.hpp"
#include "state/sql/store.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

constexpr std::string_view row_by_row = "by rows";

/// Triggers that must stay act on our writes too. What they write is put back in its turn, which comes to an
/// end unless they change the very rows.
constexpr int most_rounds = 4;

Irreversible held_by_triggers(const Address& address, const Table& table, std::string_view effect) {
  return irreversible(
      address,
      fmt::format("the table {}, whose triggers {}, and which this user could not drop and make again. "
                  "Connect as their definer, and set log_bin_trust_function_creators if the server "
                  "keeps a binary log",
                  table.name, effect));
}

/// For a table too long to be joined into one text. It takes more than twice the time.
void sign_row_by_row(ShadowedTable& table) {
  table.signature =
      fmt::format("concat_ws(' ', count(*), sum(cast(conv(left({}, 15), 16, 10) AS unsigned)), '{}')",
                  table.digest, row_by_row);
}

/// A text that was whole when it was saved is enough: if it grows until it is cut, it differs all the same.
std::string first_signature(Connection& server, ShadowedTable table) {
  const auto sign = [&] { return ShadowSnapshot::signatures(server, {&table}).at(table.quoted); };
  std::string joined = sign();
  if (server.select<3>("SHOW WARNINGS").empty()) return joined;
  sign_row_by_row(table);
  return sign();
}

}  // namespace

SideDatabase& MysqlSnapshot::side() {
  if (!side_) side_ = SideDatabase::find_or_create(*server_);
  return *side_;
}

bool MysqlSnapshot::load(std::string_view kind) {
  side_ = SideDatabase::find(*server_);
  const std::optional<std::string> body = side_ ? side_->read(kind) : std::nullopt;
  if (body) manifest_ = Manifest::decode(*body, server_->address());
  return body.has_value();
}

void MysqlSnapshot::discard(std::string_view kind) {
  if (auto found = SideDatabase::find(*server_)) {
    found->erase(kind);
    found->sweep();
  }
}

void MysqlSnapshot::clean_up() {
  const WorkLock lock(*server_);
  server_->remove_trap();
  if (auto found = SideDatabase::find(*server_)) reinstate_triggers(*server_, *found);
}

void MysqlSnapshot::save(std::string_view kind) {
  const WorkLock lock(*server_);
  const std::vector<Definition> all = learn_definitions();
  manifest_.definitions = comparable(all);
  manifest_.inventory = inventory_of(all);
  try {
    fill_shadows(side().new_shadow_prefix(kind));
    sign_shadows();
    for (const std::string& sequence : sequences_) settle_sequence(*server_, sequence);
    manifest_.counters = read_counters();
    side().write(kind, manifest_.encode());
  } catch (const SqlError&) {
    side().sweep();
    throw;
  }
  side().sweep();
}

void MysqlSnapshot::fill_shadows(const std::string& prefix) {
  Named statements;
  for (const ShadowedTable& table : tables()) {
    if (storage(table) == Storage::elsewhere) continue;  // a table LIKE it would be the same data
    const std::string shadow = side().table(prefix + std::to_string(manifest_.shadows.size()));
    manifest_.shadows[table.quoted] = shadow;
    server_->execute(fmt::format("CREATE TABLE {} LIKE {}", shadow, table.quoted));
    statements[table.name] = copy_rows(*server_, table, table.quoted, shadow);
  }
  fill_tables(*server_, statements);
}

void MysqlSnapshot::sign_shadows() {
  for (ShadowedTable table : tables()) {
    if (has_shadow(table)) table.live = in_stored_order(shadow_of(table));
    manifest_.signatures[table.quoted] = first_signature(*server_, table);
  }
}

Named MysqlSnapshot::read_definitions() { return comparable(learn_definitions()); }

std::vector<Definition> MysqlSnapshot::learn_definitions() {
  std::vector<Definition> all = definitions(*server_);
  triggers_.clear();
  sequences_.clear();
  for (const Definition& definition : all) {
    if (definition.kind == "SEQUENCE") sequences_.push_back(definition.name);
    if (definition.kind == "TRIGGER") triggers_.push_back(definition);
  }
  return all;
}

Named MysqlSnapshot::read_counters(std::string_view condition) {
  Named counters = condition == "false" ? Named() : auto_increments(*server_, condition);
  for (const std::string& sequence : sequences_) counters[sequence] = sequence_state(*server_, sequence);
  return counters;
}

std::vector<ShadowedTable> MysqlSnapshot::read_tables() {
  for (const auto& [name, kind] : table_storage(*server_)) storage_[name] = kind;
  std::vector<ShadowedTable> all = shadowed_tables(*server_);
  for (ShadowedTable& table : all) {
    const auto saved = manifest_.signatures.find(table.quoted);
    if (saved != manifest_.signatures.end() && saved->second.ends_with(row_by_row)) sign_row_by_row(table);
  }
  return all;
}

void MysqlSnapshot::restore_rows() {
  const WorkLock lock(*server_);
  if (!manifest_.taken) sign_shadows();  // release 0.1.0 signed with MD5
  wait_for_writers();
  restore_tables(dirty(all_tables()));
  restore_counters();
}

/// InnoDB heeds LOCK TABLES only outside autocommit.
void MysqlSnapshot::wait_for_writers() {
  Texts locks;
  for (const ShadowedTable& table : tables()) locks.push_back(table.quoted + " READ");
  if (locks.empty()) return;
  const auto let_go = [&] {
    server_->execute("UNLOCK TABLES");
    server_->execute("SET autocommit = 1");
  };
  server_->execute("SET autocommit = 0");
  try {
    server_->execute("LOCK TABLES " + join(locks, ", "));
  } catch (const SqlError&) {
    let_go();
    throw;
  }
  let_go();
}

void MysqlSnapshot::restore_counters(std::string_view condition) {
  for (const auto& [name, count] : read_counters(condition)) {
    const std::string& saved = manifest_.counters.at(name);
    if (count == saved) continue;
    (std::ranges::count(sequences_, name) > 0 ? restart_sequence : restart_auto_increment)(*server_, name,
                                                                                           saved);
  }
}

std::vector<Definition> MysqlSnapshot::triggers_on(const ShadowedTables& tables) const {
  std::vector<Definition> found;
  std::ranges::copy_if(triggers_, std::back_inserter(found), [&](const Definition& trigger) {
    return std::ranges::count(tables, trigger.table, &Table::name) > 0;
  });
  return found;
}

bool MysqlSnapshot::without_triggers(const ShadowedTables& tables, const std::function<void()>& work) {
  const std::vector<Definition> in_the_way = triggers_on(tables);
  if (!can_make_all(*server_, in_the_way)) return false;
  const auto reinstate = [&] {
    if (!in_the_way.empty()) reinstate_triggers(*server_, side());
  };
  try {
    if (!in_the_way.empty()) set_triggers_aside(*server_, side(), in_the_way);
    work();
  } catch (const SqlError&) {
    server_->roll_back();
    reinstate();
    throw;
  }
  reinstate();
  return true;
}

void MysqlSnapshot::restore_tables(const ShadowedTables& tables) {
  ShadowedTables left = tables;
  for (int round = 0; !without_triggers(left, [&] { rewrite(left); }); ++round) {
    if (round == most_rounds) throw held_by_triggers(server_->address(), *left.front(), "change the rows");
    rewrite(left);
    left = dirty(all_tables());
  }
  for (const ShadowedTable* table : tables) {
    if (storage(*table) == Storage::versioned)
      throw irreversible(server_->address(),
                         fmt::format("the history of the table {}. Drop its system versioning", table->name));
    if (storage(*table) == Storage::elsewhere)
      throw irreversible(server_->address(),
                         fmt::format("the table {}, because of its engine. Make it InnoDB", table->name));
  }
}

/// Once a trail has written such a table, it is too late to refuse.
void MysqlSnapshot::check_restorable() {
  if (server_->address().is_copy || can_make_all(*server_, triggers_)) return;
  const WorkLock lock(*server_);
  for (const ShadowedTable* table : all_tables()) {
    if (!can_make_all(*server_, triggers_on({table}))) rehearse(*table);
  }
  restore_rows();  // no rollback reaches id counters or plain tables
}

/// Puts some rows back under the table's triggers, in a transaction that is never committed.
void MysqlSnapshot::rehearse(const ShadowedTable& table) {
  const auto refusal = [&](std::string_view effect) {
    return held_by_triggers(server_->address(), table, effect);
  };
  if (storage(table) != Storage::innodb) throw refusal("cannot be tried out, as it is not InnoDB");
  // It may have no row to try that on.
  if (!server_
           ->select_one("SELECT 1 FROM information_schema.triggers WHERE event_object_schema = database() "
                        "AND event_object_table = :name AND event_manipulation = 'DELETE' "
                        "AND upper(action_statement) LIKE '%SIGNAL%'",
                        {table.name})
           .empty())
    throw refusal("may forbid deleting a row");
  try {
    const Transaction never_committed(*server_);
    server_->execute("DELETE FROM " + table.quoted + " LIMIT 100");
    ShadowedTables left{&table};
    for (int round = 0; !left.empty(); ++round) {
      if (round == most_rounds) throw refusal("change the rows");
      for (const ShadowedTable* each : left) rewrite(*each);
      left = dirty(all_tables());
      std::erase_if(left, [&](const Table* each) { return storage(*each) != Storage::innodb; });
    }
  } catch (const LockTimeout&) {
    throw;
  } catch (const SqlError& error) {
    throw refusal(fmt::format("fail when a row is put back ({})", error.what()));
  }
}

void MysqlSnapshot::rewrite(const ShadowedTables& tables) {
  for (const ShadowedTable* table : tables) {
    if (storage(*table) == Storage::plain) rewrite(*table);
  }
  Transaction transaction(*server_);
  for (const ShadowedTable* table : tables) {
    if (storage(*table) != Storage::plain && has_shadow(*table)) rewrite(*table);
  }
  transaction.commit();
}

void MysqlSnapshot::rewrite(const ShadowedTable& table) {
  if (!table.key.empty() && storage(table) != Storage::plain) return repair(table);
  // Only an empty table gives the rows their order, and other engines would fill the gaps of a DELETE.
  server_->execute((storage(table) == Storage::plain ? "TRUNCATE " : "DELETE FROM ") + table.quoted);
  server_->execute(copy_rows(*server_, table, shadow_of(table), table.quoted));
}

/// Deletes the rows that are new or differ, then inserts any that are missing.
void MysqlSnapshot::repair(const ShadowedTable& table) {
  const Texts writable = table.writable_columns();
  Texts same_row;
  for (const std::string& column : table.key)
    same_row.push_back(fmt::format("s.{0} = t.{0}", server_->quote(column)));
  const std::string same_key = join(same_row, " AND ");
  // Equal by value, which tells FLOATs apart, and by bytes, which no collation blurs.
  for (const std::string& column : writable)
    same_row.push_back(fmt::format("s.{0} <=> t.{0} AND cast(s.{0} AS binary) <=> cast(t.{0} AS binary)",
                                   server_->quote(column)));
  const std::string key = server_->quote(table.key.front());
  server_->execute(fmt::format("DELETE t FROM {} t LEFT JOIN {} s ON {} WHERE s.{} IS NULL", table.quoted,
                               shadow_of(table), join(same_row, " AND "), key));
  if (server_->select_one("SELECT count(*) FROM " + table.quoted) == std::to_string(saved_rows(table)))
    return;
  server_->execute(fmt::format(
      "INSERT INTO {0} ({1}) SELECT {2} FROM {3} s LEFT JOIN {0} t ON {4} WHERE t.{5} IS NULL", table.quoted,
      server_->quote_all(writable), server_->quote_all(writable, "s."), shadow_of(table), same_key, key));
}

}  // namespace runabout
