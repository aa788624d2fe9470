#include "report/formats.hpp"

#include <array>

namespace runabout {

std::span<const Format> formats() {
  static constexpr std::array all{
      Format{"json", "Write the whole result as JSON, which `runabout report` reads", json_report},
  };
  return all;
}

}  // namespace runabout
