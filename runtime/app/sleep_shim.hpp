// The shared object built from sleep_shim.c. The program carries it, so that it stays a single file.
#pragma once

#include <string_view>

namespace runabout {

std::string_view sleep_shim();

}  // namespace runabout
