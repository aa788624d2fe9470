#include "report/formats.hpp"

#include <array>

namespace runabout {

std::span<const Format> formats() {
  static constexpr std::array all{
      Format{"json", "Write the whole result as JSON, which `runabout report` reads", json_report},
      Format{"junit", "Write JUnit XML for a CI system", junit_report},
      Format{"html", "Write one page with each failure and the coverage", html_report},
      Format{"har", "Write the requests of each shrunk trail as an HTTP Archive", har_report},
      Format{"curl", "Write a script that sends each shrunk trail with curl", curl_script},
  };
  return all;
}

}  // namespace runabout
