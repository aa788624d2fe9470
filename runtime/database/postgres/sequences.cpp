#include "database/postgres/sequences.hpp"

#include "database/postgres/catalog.hpp"
#include "support/text.hpp"

namespace runabout {

Sequences::Sequences(PostgresConnection& connection) : connection_(connection) {
  std::vector<std::string> reads;
  for (const Row& row : connection
                            .query(about_the_app(R"(
      SELECT quoted, seqcache > 1, format('SELECT %L, last_value, is_called FROM %s', quoted, quoted)
      FROM app_class JOIN pg_sequence ON seqrelid = oid)"))
                            .rows) {
    if (std::get<bool>(row[1])) reserving_.insert(text_of(row[0]));
    reads.push_back(text_of(row[2]));
  }
  read_all_ = join(reads, " UNION ALL ");
}

Named Sequences::read() {
  Named states;
  for (const Row& row : connection_.query(read_all_).rows) {
    states[text_of(row[0])] = fmt::format("{} {}", integer_of(row[1]), std::get<bool>(row[2]));
  }
  return states;
}

void Sequences::set(const std::string& sequence, const std::string& state) {
  if (reserving_.contains(sequence)) connection_.query("ALTER SEQUENCE " + sequence + " RESTART");
  const auto parts = split(state, ' ');
  connection_.query("SELECT setval($1, $2, $3)",
                    Row{sequence, std::string(parts.at(0)), std::string(parts.at(1))});
}

void Sequences::restore(const Named& saved) {
  for (const auto& [sequence, state] : read()) {
    if (state != saved.at(sequence)) set(sequence, saved.at(sequence));
  }
}

void Sequences::drop_reserved_ids(const Named& saved) {
  for (const std::string& sequence : reserving_) set(sequence, saved.at(sequence));
}

}  // namespace runabout
