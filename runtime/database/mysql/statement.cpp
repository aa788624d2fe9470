#include "database/mysql/statement.hpp"

#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "database/errors.hpp"
#include "database/server.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

using Result = std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)>;

/// MySQL 9's VECTOR, which the client library has no name for.
bool is_vector(const MYSQL_FIELD& field) { return static_cast<int>(field.type) == 242; }

Value read_cell(const MYSQL_FIELD& field, std::string text) {
  constexpr unsigned binary_charset = 63;
  if (is_vector(field)) return Blob{std::move(text)};
  switch (field.type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
      if (const auto integer = parse_integer(text)) return *integer;
      return text;
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
      return parse_real(text);
    case MYSQL_TYPE_BIT:
    case MYSQL_TYPE_GEOMETRY:
      return Blob{std::move(text)};
    case MYSQL_TYPE_STRING:
    case MYSQL_TYPE_VAR_STRING:
    case MYSQL_TYPE_TINY_BLOB:
    case MYSQL_TYPE_BLOB:
    case MYSQL_TYPE_MEDIUM_BLOB:
    case MYSQL_TYPE_LONG_BLOB:
      if (field.charsetnr == binary_charset) return Blob{std::move(text)};
      return text;
    default:
      return text;
  }
}

std::span<const MYSQL_FIELD> fields_of(const Result& result) {
  return {mysql_fetch_fields(result.get()), mysql_num_fields(result.get())};
}

Rows headed_by(std::span<const MYSQL_FIELD> fields) {
  Rows rows;
  for (const MYSQL_FIELD& field : fields) rows.columns.emplace_back(field.name, field.name_length);
  return rows;
}

Rows read_rows(const Result& result) {
  const auto fields = fields_of(result);
  Rows rows = headed_by(fields);
  while (MYSQL_ROW cells = mysql_fetch_row(result.get())) {
    const unsigned long* sizes = mysql_fetch_lengths(result.get());
    Row& row = rows.rows.emplace_back(fields.size());
    for (std::size_t at = 0; at < fields.size(); ++at) {
      if (cells[at]) row[at] = read_cell(fields[at], {cells[at], sizes[at]});
    }
  }
  return rows;
}

/// Borrows from `value`. The library only reads it.
MYSQL_BIND parameter(const Value& value) {
  const auto bound = [](enum_field_types type, const void* data, std::size_t size = 0) {
    MYSQL_BIND bind{};
    bind.buffer_type = type;
    bind.buffer = const_cast<void*>(data);
    bind.buffer_length = size;
    return bind;
  };
  if (const auto* flag = value.as<bool>()) return bound(MYSQL_TYPE_TINY, flag);
  if (const auto* integer = value.as<std::int64_t>()) return bound(MYSQL_TYPE_LONGLONG, integer);
  if (const auto* real = value.as<double>()) return bound(MYSQL_TYPE_DOUBLE, real);
  if (const auto* text = value.as<std::string>()) return bound(MYSQL_TYPE_STRING, text->data(), text->size());
  if (const auto* blob = value.as<Blob>())
    return bound(MYSQL_TYPE_BLOB, blob->bytes.data(), blob->bytes.size());
  return bound(MYSQL_TYPE_NULL, nullptr);
}

/// Where the library puts one column of a prepared statement's row: a real as it is, anything else as text.
struct Slot {
  std::array<char, 128> bytes;
  unsigned long size;
  my_bool is_null;

  MYSQL_BIND bind(const MYSQL_FIELD& field) {
    MYSQL_BIND target{};
    const bool is_real = field.type == MYSQL_TYPE_DOUBLE || field.type == MYSQL_TYPE_FLOAT;
    target.buffer_type = is_real ? field.type : MYSQL_TYPE_STRING;
    target.buffer = bytes.data();
    target.buffer_length = bytes.size();
    target.length = &size;
    target.is_null = &is_null;
    return target;
  }

  /// The shortest text that gives the same real, so that a FLOAT of 0.1 stays 0.1.
  template <typename Real>
  std::string real_as_text() const {
    Real real = 0;
    std::memcpy(&real, bytes.data(), sizeof real);
    return fmt::format("{}", real);
  }
};

}  // namespace

void raise_mysql_error(const Address& address, unsigned number, std::string_view state, const char* message) {
  if (number == CR_NEW_STMT_METADATA) throw StaleStatement();
  const bool lost = (number >= CR_MIN_ERROR && number <= CR_MAX_ERROR) || number == ER_CONNECTION_KILLED ||
                    number == ER_SERVER_SHUTDOWN;
  if (lost) throw unreachable(address, message);
  if (number == ER_LOCK_WAIT_TIMEOUT) throw LockTimeout(message);
  // Syntax, an unknown name or a missing privilege; the wrong number of columns; an ambiguous name.
  const bool hopeless = state.starts_with("42") || state == "21S01" || number == ER_NON_UNIQ_ERROR;
  throw hopeless ? bad_sql(message) : sql_failed(message);
}

Rows run_script(MYSQL* handle, const Address& address, std::string_view sql,
                const std::function<void()>& after_each) {
  Rows rows;
  int status = mysql_real_query(handle, sql.data(), sql.size());
  for (; status == 0; status = mysql_next_result(handle)) {
    const Result result(mysql_store_result(handle), &mysql_free_result);
    if (!result && mysql_field_count(handle) != 0) break;
    rows = result ? read_rows(result) : Rows{.affected = mysql_affected_rows(handle)};
    after_each();
    if (!mysql_more_results(handle)) return rows;
  }
  raise_mysql_error(address, mysql_errno(handle), mysql_sqlstate(handle), mysql_error(handle));
}

void MysqlStatement::Close::operator()(MYSQL_STMT* statement) const { mysql_stmt_close(statement); }

MysqlStatement::MysqlStatement(MYSQL* handle, const Address& address, std::string_view sql)
    : address_(address), statement_(mysql_stmt_init(handle)) {
  if (!statement_) throw std::bad_alloc();
  check(mysql_stmt_prepare(statement_.get(), sql.data(), sql.size()));
  const Result description(mysql_stmt_result_metadata(statement_.get()), &mysql_free_result);
  gives_vectors_ = description && std::ranges::any_of(fields_of(description), is_vector);
}

void MysqlStatement::check(int status) const {
  if (status == 0) return;
  MYSQL_STMT* statement = statement_.get();
  // An error that comes in place of a row is noted only on the connection.
  if (MYSQL* handle = statement->mysql; handle && mysql_stmt_errno(statement) == 0)
    raise_mysql_error(address_, mysql_errno(handle), mysql_sqlstate(handle), mysql_error(handle));
  raise_mysql_error(address_, mysql_stmt_errno(statement), mysql_stmt_sqlstate(statement),
                    mysql_stmt_error(statement));
}

Rows MysqlStatement::run(std::span<const Value> values) {
  MYSQL_STMT* statement = statement_.get();
  check_value_count(mysql_stmt_param_count(statement), values.size());
  if (gives_vectors_)
    throw bad_sql("a query with values cannot select a VECTOR; select vector_to_string() of it");
  std::vector<MYSQL_BIND> parameters(values.size());
  std::ranges::transform(values, parameters.begin(), parameter);
  if (!values.empty()) check(mysql_stmt_bind_param(statement, parameters.data()));
  check(mysql_stmt_execute(statement));
  Rows rows = read_result();
  while (mysql_stmt_more_results(statement)) {  // from a CALL
    check(mysql_stmt_next_result(statement));
    rows = read_result();
  }
  return rows;
}

Rows MysqlStatement::read_result() {
  MYSQL_STMT* statement = statement_.get();
  const Result description(mysql_stmt_result_metadata(statement), &mysql_free_result);
  if (!description) return {.affected = mysql_stmt_affected_rows(statement)};
  const auto fields = fields_of(description);
  std::vector<Slot> slots(fields.size());
  std::vector<MYSQL_BIND> binds(fields.size());
  std::ranges::transform(slots, fields, binds.begin(), &Slot::bind);
  check(mysql_stmt_bind_result(statement, binds.data()));

  const auto text_at = [&](unsigned at) {
    const Slot& slot = slots[at];
    if (fields[at].type == MYSQL_TYPE_DOUBLE) return slot.real_as_text<double>();
    if (fields[at].type == MYSQL_TYPE_FLOAT) return slot.real_as_text<float>();
    if (slot.size <= slot.bytes.size()) return std::string(slot.bytes.data(), slot.size);
    std::string text(slot.size, '\0');
    MYSQL_BIND whole = binds[at];
    whole.buffer = text.data();
    whole.buffer_length = text.size();
    check(mysql_stmt_fetch_column(statement, &whole, at, 0));
    return text;
  };

  Rows rows = headed_by(fields);
  for (int status = 0; (status = mysql_stmt_fetch(statement)) != MYSQL_NO_DATA;) {
    if (status != MYSQL_DATA_TRUNCATED) check(status);
    Row& row = rows.rows.emplace_back(fields.size());
    for (unsigned at = 0; at < fields.size(); ++at) {
      if (!slots[at].is_null) row[at] = read_cell(fields[at], text_at(at));
    }
  }
  return rows;
}

}  // namespace runabout
