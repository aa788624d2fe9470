// The limits that the manual states.
#pragma once

#include <cstddef>

namespace runabout::limits {

inline constexpr std::size_t steps = 10'000;     ///< In a journey.
inline constexpr std::size_t instances = 1'000;  ///< In an interleaving.
inline constexpr std::size_t moves = 20'000;     ///< Steps of all instances together.
inline constexpr std::size_t trail_length = 1'000'000;
inline constexpr std::size_t draws = 100'000;  ///< In an execution.
inline constexpr std::size_t trail_file_bytes = std::size_t{32} << 20;
inline constexpr std::size_t rows_shown = 10;  ///< Violating rows, and changed rows of one table.

}  // namespace runabout::limits
