#include "database/sqlite/connection.hpp"

#include <endian.h>
#include <fcntl.h>
#include <soci/session.h>
#include <soci/sqlite3/soci-sqlite3.h>

#include <algorithm>

#include "database/errors.hpp"
#include "database/sqlite/values.hpp"
#include "support/percent.hpp"
#include "support/text.hpp"

namespace runabout {

using namespace sqlite_api;

namespace {

std::string file_uri(const Path& file, std::string_view option) {
  return fmt::format("file://{}?{}", percent_encode(std::filesystem::absolute(file).string(), "/"), option);
}

/// That of the library which last wrote the file's header. Opening the file anew would drop SQLite's locks.
int writer_version(sqlite3* handle) {
  constexpr int version_offset = 96;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  std::uint32_t big_endian = 0;
  file->pMethods->xRead(file, &big_endian, sizeof big_endian, version_offset);
  return static_cast<int>(be32toh(big_endian));
}

/// SQLite calls a schema malformed, or a function unknown, also when it is merely newer than the library.
std::string with_version_blamed(sqlite3* handle, const std::string& message) {
  constexpr std::string_view malformed = "malformed database schema ";
  if (message.starts_with("unknown function") || message.starts_with("no such function")) {
    return fmt::format(
        "{} (runabout uses SQLite {}, without the app's own functions or those of a newer version)", message,
        sqlite3_libversion());
  }
  if (!message.starts_with(malformed)) return message;
  // Under WAL, the header may be older than the schema.
  const int writer = writer_version(handle);
  return fmt::format(
      "runabout's SQLite {} cannot read a definition in its schema: {}. {}. Reword that definition, or give "
      "runabout a newer libsqlite3 through LD_LIBRARY_PATH",
      sqlite3_libversion(), message.substr(malformed.size()),
      writer > sqlite3_libversion_number()
          ? fmt::format("The newer version {}.{} wrote the file", writer / 1'000'000, writer / 1000 % 1000)
          : "Unless the file is damaged, a newer version wrote it");
}

/// A statement that is left half read keeps its lock.
using ResetAtEnd = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)>;

}  // namespace

void SqliteConnection::Finalize::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

std::string SqliteConnection::read_copy_uri(const Path& file) {
  return file_uri(file, "mode=ro&immutable=1");
}

SqliteConnection::SqliteConnection(const Address& address, Duration lock_timeout, Role role)
    : Connection(address, lock_timeout) {
  const std::string uri =
      role == Role::read_copy ? read_copy_uri(address.path) : file_uri(address.path, "mode=rw");
  try {
    session_ = std::make_unique<soci::session>(soci::sqlite3, "db=\"" + uri + '"');
  } catch (const soci::soci_error&) {
    throw unreachable(address,
                      "the file does not exist or cannot be opened. Check the path and its permissions");
  }
  handle_ = static_cast<soci::sqlite3_session_backend*>(session_->get_backend())->conn_;
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(lock_timeout).count();
  sqlite3_busy_timeout(handle_, static_cast<int>(std::min<std::int64_t>(milliseconds, INT32_MAX)));
  if (role == Role::restorer) {
    sqlite3_db_config(handle_, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
    sqlite3_db_config(handle_, SQLITE_DBCONFIG_ENABLE_FKEY, 0, nullptr);
    execute("PRAGMA ignore_check_constraints = ON");
  }
  if (role != Role::read_copy)
    explaining_failure(*this, "open", [&] { execute("PRAGMA synchronous = OFF"); });
}

SqliteConnection::~SqliteConnection() = default;

void SqliteConnection::raise(int status, bool while_preparing) const {
  const std::string message = sqlite3_errcode(handle_) == status
                                  ? with_version_blamed(handle_, sqlite3_errmsg(handle_))
                                  : sqlite3_errstr(status);
  switch (status) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      throw LockTimeout(message);
    case SQLITE_ERROR:
      // A cached statement learns that its table is gone only when it runs.
      throw while_preparing || message.starts_with("no such") ? bad_sql(message) : sql_failed(message);
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
    case SQLITE_TOOBIG:
      throw sql_failed(message);
    default:
      throw unreachable(address(), message);
  }
}

void SqliteConnection::raise(const soci::soci_error& error) {
  const auto* refusal = dynamic_cast<const soci::sqlite3_soci_error*>(&error);
  raise(refusal ? refusal->result() : SQLITE_ERROR);
}

/// Leaves the rest in `sql`. Null if the first holds nothing but space and comments.
SqliteConnection::Statement SqliteConnection::prepare_first(std::string_view& sql) {
  sqlite3_stmt* statement = nullptr;
  const char* rest = nullptr;
  const int size = static_cast<int>(std::min<std::size_t>(sql.size(), INT32_MAX));
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): `size` is its size
  const int status = sqlite3_prepare_v2(handle_, sql.data(), size, &statement, &rest);
  if (status != SQLITE_OK) raise(status, true);
  sql = trim(sql.substr(static_cast<std::size_t>(rest - sql.data())));
  return Statement(statement);
}

sqlite3_stmt* SqliteConnection::keep(std::string_view sql, Statement statement) {
  if (statements_.size() == most_cached_statements) statements_.clear();
  return statements_.emplace(sql, std::move(statement)).first->second.get();
}

bool SqliteConnection::step(sqlite3_stmt* statement) {
  const int status = sqlite3_step(statement);
  if (status == SQLITE_ROW) return true;
  began_ = began_ && in_transaction();
  if (status != SQLITE_DONE) raise(status);
  return false;
}

Rows SqliteConnection::run(sqlite3_stmt* statement, std::span<const Value> values) {
  const ResetAtEnd reset(statement, &sqlite3_reset);
  check_value_count(static_cast<std::size_t>(sqlite3_bind_parameter_count(statement)), values.size());
  for (int at = 1; const Value& value : values) {
    if (const int status = bind_value(statement, at++, value); status != SQLITE_OK) raise(status);
  }
  const auto changes_before = sqlite3_total_changes64(handle_);
  Rows result;
  while (step(statement)) result.rows.push_back(read_row(statement));
  const int columns = sqlite3_column_count(statement);
  result.columns.reserve(static_cast<std::size_t>(columns));
  for (int at = 0; at < columns; ++at) result.columns.emplace_back(sqlite3_column_name(statement, at));
  if (sqlite3_total_changes64(handle_) != changes_before) {
    result.affected = static_cast<std::uint64_t>(sqlite3_changes64(handle_));
  }
  return result;
}

Rows SqliteConnection::query(std::string_view sql, std::span<const Value> values) {
  check_statement(sql, values);
  if (const auto cached = statements_.find(sql); cached != statements_.end()) {
    return run(cached->second.get(), values);
  }
  std::string_view rest = sql;
  const auto next = [&] {
    Statement statement;
    while (!statement && !rest.empty()) statement = prepare_first(rest);
    return statement;
  };
  Statement statement = next();
  if (!values.empty() && (!statement || next()))
    throw bad_sql("values can be bound to exactly one statement");
  if (statement && rest.empty()) return run(keep(sql, std::move(statement)), values);
  Rows result;
  for (; statement; statement = next()) result = run(statement.get(), values);
  return result;
}

bool SqliteConnection::in_transaction() { return sqlite3_get_autocommit(handle_) == 0; }

void SqliteConnection::begin() {
  execute("BEGIN");
  began_ = true;
}

void SqliteConnection::drop_where(std::string_view condition) {
  const auto found =
      select<2>(fmt::format("SELECT type, name FROM sqlite_schema WHERE {} ORDER BY type DESC", condition));
  if (found.empty()) return;
  Transaction transaction(*this);
  for (const auto& [type, name] : found) execute(fmt::format("DROP {} {}", type, quote(name)));
  transaction.commit();
}

Path SqliteConnection::path() const { return sqlite3_db_filename(handle_, "main"); }

void SqliteConnection::check_still_there() {
  int moved = 0;
  sqlite3_file_control(handle_, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  if (moved)
    throw unreachable(address(), "the file was deleted or replaced during the run. Make the app keep it");
}

void SqliteConnection::overwrite_with(SqliteConnection& source) {
  sqlite3_backup* backup = sqlite3_backup_init(handle_, "main", source.handle_, "main");
  if (!backup) raise(sqlite3_errcode(handle_));
  const int status = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  if (status != SQLITE_DONE) raise(status);
}

void SqliteConnection::copy_to(const Path& file) {
  const std::string draft = file.string() + ".draft";
  try {
    if (!Descriptor(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600))) {
      throw system_error("create " + draft);
    }
    {
      SqliteConnection copy({.path = draft}, lock_timeout());
      copy.select_one("PRAGMA journal_mode = OFF");
      copy.overwrite_with(*this);
    }
    if (::rename(draft.c_str(), file.c_str()) != 0) throw system_error("create " + file.string());
  } catch (...) {
    ::remove(draft.c_str());
    throw;
  }
}

}  // namespace runabout
