#pragma once

#include <string_view>

namespace runabout {

/// True for "localhost", its subdomains and the loopback addresses. Decided by the text: nothing is resolved.
bool is_this_machine(std::string_view host);

}  // namespace runabout
