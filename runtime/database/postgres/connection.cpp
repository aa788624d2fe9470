#include "database/postgres/connection.hpp"

#include <soci/postgresql/soci-postgresql.h>
#include <soci/session.h>

#include <algorithm>

#include "database/client_options.hpp"
#include "database/errors.hpp"
#include "database/server.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

// Fixed for all time in pg_type, but declared only in the server's headers.
enum TypeOid : Oid {
  boolean = 16,
  bytea = 17,
  int8 = 20,
  int2 = 21,
  int4 = 23,
  oid = 26,
  float4 = 700,
  float8 = 701
};

/// SOCI mangles every form of connection string but a URL with a query.
std::string connection_url(Address address) {
  // Of two options with one name, the later counts.
  address.options.insert(
      address.options.begin(),
      {{"application_name", "runabout"}, {"connect_timeout", std::to_string(connect_timeout.count())}});
  address.options.push_back({"client_encoding", "UTF8"});
  return libpq_url(address);
}

Value read_cell(const PGresult* result, int row, int column) {
  if (PQgetisnull(result, row, column)) return {};
  const char* data = PQgetvalue(result, row, column);
  const std::string_view text(data, static_cast<std::size_t>(PQgetlength(result, row, column)));
  switch (PQftype(result, column)) {
    case boolean:
      return text == "t";
    case int2:
    case int4:
    case int8:
    case oid:
      return parse_integer(text).value_or(0);
    case float4:
    case float8:
      return parse_real(text);
    case bytea: {
      std::size_t size = 0;
      const std::unique_ptr<unsigned char, decltype(&PQfreemem)> bytes(
          PQunescapeBytea(reinterpret_cast<const unsigned char*>(data), &size), &PQfreemem);
      if (!bytes) throw std::bad_alloc();
      return Blob{{reinterpret_cast<const char*>(bytes.get()), size}};
    }
    default:
      return std::string(text);
  }
}

Rows read_rows(PGresult* result) {
  Rows rows;
  const int columns = PQnfields(result);
  for (int column = 0; column < columns; ++column) rows.columns.emplace_back(PQfname(result, column));
  rows.rows.resize(static_cast<std::size_t>(PQntuples(result)));
  for (int at = 0; Row & row : rows.rows) {
    row.reserve(rows.columns.size());
    for (int column = 0; column < columns; ++column) row.push_back(read_cell(result, at, column));
    ++at;
  }
  if (!std::string_view(PQcmdStatus(result)).starts_with("SELECT")) {
    rows.affected = static_cast<std::uint64_t>(parse_integer(PQcmdTuples(result)).value_or(0));
  }
  return rows;
}

std::string parameter_text(const Value& value) {
  if (const auto* real = value.as<double>()) return fmt::format("{}", *real);
  if (const auto* text = value.as<std::string>(); text && text->find('\0') != std::string::npos) {
    throw sql_failed("PostgreSQL's text cannot hold a NUL byte; bind the value as a blob");
  }
  return plain_text(value);
}

std::string_view error_field(const PGresult* result, char field) {
  const char* text = PQresultErrorField(result, field);
  return text ? text : "";
}

}  // namespace

void PostgresConnection::Clear::operator()(PGresult* result) const { PQclear(result); }

PostgresConnection::PostgresConnection(const Address& address, Duration lock_timeout)
    : Connection(address, lock_timeout) {
  try {
    session_ = std::make_unique<soci::session>(soci::postgresql, connection_url(address));
  } catch (const soci::soci_error& error) {
    const std::string cause = replace_all(error.what(), "Cannot establish connection to the database.\n", "");
    const char* doubt =
        address.scheme == "ecto" ? "ecto:// names no engine; if it is MySQL, write mysql://" : "";
    throw unreachable(address, replace_all(cause, connection_url(address), address.display()) + doubt);
  }
  handle_ = static_cast<soci::postgresql_session_backend*>(session_->get_backend())->conn_;
  PQsetNoticeProcessor(handle_, [](void*, const char*) {}, nullptr);
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(lock_timeout).count();
  execute(fmt::format("SET lock_timeout = {}", std::clamp<std::int64_t>(milliseconds, 1, INT32_MAX)));
}

PostgresConnection::~PostgresConnection() = default;

/// Reads every result of what was sent, so that the connection is ready again even after an error.
PostgresConnection::Result PostgresConnection::last_result() {
  Result last;
  while (Result result{PQgetResult(handle_)}) {
    if (PQresultStatus(result.get()) == PGRES_COPY_IN) {
      PQputCopyEnd(handle_, "runabout has no input for COPY; use INSERT");
    } else if (PQresultStatus(result.get()) == PGRES_COPY_OUT) {
      for (char* line = nullptr; PQgetCopyData(handle_, &line, 0) > 0;) PQfreemem(line);
    }
    if (std::string_view(PQcmdStatus(result.get())) == "COMMIT") began_ = false;
    if (!last || PQresultStatus(last.get()) != PGRES_FATAL_ERROR) last = std::move(result);
    if (PQstatus(handle_) == CONNECTION_BAD) break;
  }
  began_ = began_ && in_transaction();
  return last;
}

PostgresConnection::Result PostgresConnection::checked(Result result) {
  if (result && PQresultStatus(result.get()) != PGRES_FATAL_ERROR) return result;
  std::string message(error_field(result.get(), PG_DIAG_MESSAGE_PRIMARY));
  for (const char field : {PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT}) {
    if (const auto more = error_field(result.get(), field); !more.empty())
      message += fmt::format(" ({})", more);
  }
  raise(error_field(result.get(), PG_DIAG_SQLSTATE), message);
}

void PostgresConnection::raise(const soci::soci_error& error) {
  const auto* refusal = dynamic_cast<const soci::postgresql_soci_error*>(&error);
  // SOCI puts words of its own first.
  const std::string message = error.get_error_message();
  raise(refusal ? refusal->sqlstate() : "", fold_space(message.substr(message.find(':') + 1)));
}

void PostgresConnection::raise(std::string_view state, const std::string& message) const {
  if (trim(state).empty() || PQstatus(handle_) == CONNECTION_BAD)
    throw unreachable(address(), PQerrorMessage(handle_));
  if (state == "55P03") throw LockTimeout(message);
  // Syntax or an unknown name; an unsupported feature; an unknown schema.
  const bool hopeless = state.starts_with("42") || state.starts_with("0A") || state.starts_with("3F");
  throw hopeless ? bad_sql(message) : sql_failed(message);
}

PostgresConnection::Result PostgresConnection::run_script(const std::string& sql) {
  PQsendQuery(handle_, sql.c_str());
  return last_result();
}

const PostgresConnection::Prepared& PostgresConnection::prepared(std::string_view sql) {
  if (const auto cached = statements_.find(sql); cached != statements_.end()) return cached->second;
  if (statements_.size() == most_cached_statements) {
    std::string script;
    for (const auto& [text, statement] : statements_) script += "DEALLOCATE " + statement.name + ";";
    statements_.clear();
    checked(run_script(script));
  }
  const std::string name = fmt::format("runabout_{}", ++prepared_count_);
  checked(Result(PQprepare(handle_, name.c_str(), std::string(sql).c_str(), 0, nullptr)));
  const Result description = checked(Result(PQdescribePrepared(handle_, name.c_str())));
  return statements_.emplace(sql, Prepared{name, static_cast<std::size_t>(PQnparams(description.get()))})
      .first->second;
}

PostgresConnection::Result PostgresConnection::run_prepared(std::string_view sql,
                                                            std::span<const Value> values) {
  const Prepared& statement = prepared(sql);
  check_value_count(statement.placeholders, values.size());
  std::vector<std::string> texts(values.size());
  std::vector<const char*> data(values.size());
  std::vector<int> sizes(values.size());
  std::vector<int> is_binary(values.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    texts[at] = parameter_text(values[at]);
    data[at] = values[at].is_null() ? nullptr : texts[at].c_str();
    sizes[at] = static_cast<int>(texts[at].size());
    is_binary[at] = values[at].as<Blob>() ? 1 : 0;
  }
  PQsendQueryPrepared(handle_, statement.name.c_str(), static_cast<int>(values.size()), data.data(),
                      sizes.data(), is_binary.data(), 0);
  return last_result();
}

Rows PostgresConnection::query(std::string_view sql, std::span<const Value> values) {
  check_statement(sql, values);
  if (values.empty() && !is_single_query(sql)) return read_rows(checked(run_script(std::string(sql))).get());

  Result result = run_prepared(sql, values);
  // A statement goes stale when its result gains or loses a column, or when a journey deallocates it.
  if (const auto state = error_field(result.get(), PG_DIAG_SQLSTATE); state == "0A000" || state == "26000") {
    statements_.erase(statements_.find(sql));
    if (!in_transaction()) result = run_prepared(sql, values);
  }
  return read_rows(checked(std::move(result)).get());
}

bool PostgresConnection::in_transaction() {
  const PGTransactionStatusType status = PQtransactionStatus(handle_);
  return status == PQTRANS_INTRANS || status == PQTRANS_INERROR;
}

void PostgresConnection::begin() {
  execute("BEGIN; SET LOCAL runabout.began = 'yes'");
  began_ = true;
}

bool PostgresConnection::still_in_transaction() {
  // The local setting tells ROLLBACK AND CHAIN from ROLLBACK TO SAVEPOINT, which answer alike.
  if (began_ && PQtransactionStatus(handle_) == PQTRANS_INTRANS) {
    began_ = select_one("SELECT current_setting('runabout.began', true)") == "yes";
  }
  return began_ && in_transaction();
}

bool PostgresConnection::has_schema(std::string_view name) {
  return !select_one("SELECT 1 FROM pg_namespace WHERE nspname = :name", {std::string(name)}).empty();
}

void PostgresConnection::take_work_lock() {
  select_one(fmt::format("SELECT pg_advisory_xact_lock({}, {})", advisory_key, +work_lock));
}

int PostgresConnection::process_id() const { return PQbackendPID(handle_); }

std::string PostgresConnection::blockers() {
  const Texts found = select_column(R"(
      SELECT format('server process %s (user %s, application %L, %s, last statement: %s)',
                    pid, usename, application_name, coalesce(state, 'state hidden'), left(query, 200))
      FROM pg_stat_activity
      WHERE datname = current_database() AND pid <> pg_backend_pid()
        AND pid IN (SELECT pid FROM pg_locks WHERE granted AND locktype = 'relation')
      ORDER BY xact_start LIMIT 5)");
  return found.empty() ? "another connection, which has since let go" : join(found, " or ");
}

}  // namespace runabout
