#include "bugs.hpp"

#include <map>
#include <sstream>
#include <stdexcept>

namespace forum {

Bugs parse_bugs(const std::string& names) {
  const std::map<std::string, Bug> known{
      {"revote", Bug::revote},
      {"lost-refund", Bug::lost_refund},
      {"stale-pin", Bug::stale_pin},
      {"unlock-archived", Bug::unlock_archived},
      {"reply-to-deleted", Bug::reply_to_deleted},
      {"tenant-count", Bug::tenant_count},
      {"day-rollover", Bug::day_rollover},
  };

  Bugs bugs;
  std::istringstream list(names);
  for (std::string wanted; std::getline(list, wanted, ',');) {
    if (wanted != "all" && wanted != "none" && !known.contains(wanted)) {
      std::string message = "no bug is called \"" + wanted + "\"; choose from all, none";
      for (const auto& [name, bug] : known) message += ", " + name;
      throw std::invalid_argument(message);
    }
    for (const auto& [name, bug] : known) {
      if (wanted == "all" || wanted == name) bugs.insert(bug);
    }
  }
  return bugs;
}

}  // namespace forum
