// Each harness defines `fuzz`. Refusing the input with an `Error` is fine; anything else is a finding.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "support/error.hpp"

namespace runabout {

void fuzz(std::string_view input);

inline void require(bool property) {
  if (!property) std::abort();
}

}  // namespace runabout

extern "C" [[gnu::used]] inline int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    runabout::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const runabout::Error&) {
    return 0;
  }
  return 0;
}
