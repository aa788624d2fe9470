// Finds "/posts/" + id, which C++ takes for moving a pointer. No header can refuse it without refusing valid
// journeys too, and GCC has no warning for it, but it shows in the tree that GCC can write out.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace runabout {

/// "FILE:LINE: THE LINE" for the first literal of those files that `tree`, from -fdump-tree-original, adds a
/// number to.
std::optional<std::string> find_literal_sum(std::string_view tree, const std::vector<Path>& files);

}  // namespace runabout
