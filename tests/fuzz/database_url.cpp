#include "database/address.hpp"
#include "harness.hpp"

void runabout::fuzz(std::string_view input) {
  const Address address = Address::parse(input);
  if (address.engine == Engine::sqlite) return;
  const Address again = Address::parse(address.spelled_url());
  require(again.password == address.password && again.path == address.path &&
          again.is_local() == address.is_local());
}
