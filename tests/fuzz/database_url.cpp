#include "database/address.hpp"
#include "harness.hpp"

void runabout::fuzz(std::string_view input) {
  const DatabaseAddress address = DatabaseAddress::parse(input);
  if (address.engine == Engine::sqlite) return;
  const DatabaseAddress again = DatabaseAddress::parse(address.for_app());
  require(again.password == address.password && again.database == address.database &&
          again.is_local() == address.is_local());
}
