#pragma once

#include <string>

#include "report/result.hpp"

namespace runabout {

/// A workflow command for each failure and error. Printed to stdout on GitHub Actions, they mark the
/// journey's lines. Paths under `$GITHUB_WORKSPACE` are made relative to it, as GitHub needs them.
std::string github_annotations(const Result& result);

}  // namespace runabout
