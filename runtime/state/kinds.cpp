// The kinds of store. A new one is a folder, and a line here.
#include "state/directory/store.hpp"
#include "state/mysql/store.hpp"
#include "state/postgres/store.hpp"
#include "state/redis/store.hpp"
#include "state/sqlite/store.hpp"

namespace runabout {
namespace {

auto opener_of(const Address& address) {
  if (address.engine == Engine::sqlite) return sqlite_store;
  if (address.engine == Engine::postgres) return postgres_store;
  if (address.engine == Engine::mysql) return mysql_store;
  if (address.scheme == "redis" || address.scheme == "valkey") return redis_store;
  if (address.is_directory()) return directory_store;
  throw malformed_url("does not start with a known scheme");
}

}  // namespace

Address parse_store_url(std::string_view text, const Path& folder) {
  Address address = Address::parse(text, folder);
  open_store(address, {});  // which checks what only its kind can
  return address;
}

std::unique_ptr<Store> open_store(const Address& address, const StoreOptions& options) {
  return opener_of(address)(address, options);
}

}  // namespace runabout
