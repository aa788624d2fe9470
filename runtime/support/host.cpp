#include "support/host.hpp"

#include <arpa/inet.h>

#include "support/text.hpp"

namespace runabout {

bool is_this_machine(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.ends_with('.')) host.remove_suffix(1);
  const std::string name = lower_case(host);
  if (name == "localhost" || name.ends_with(".localhost")) return true;

  if (in_addr v4{}; ::inet_pton(AF_INET, name.c_str(), &v4) == 1) {
    return ntohl(v4.s_addr) >> 24 == 127 || v4.s_addr == INADDR_ANY;
  }
  in6_addr v6{};
  return ::inet_pton(AF_INET6, name.c_str(), &v6) == 1 &&
         (IN6_IS_ADDR_LOOPBACK(&v6) || (IN6_IS_ADDR_V4MAPPED(&v6) && v6.s6_addr[12] == 127));
}

}  // namespace runabout
