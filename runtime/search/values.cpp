#include "search/values.hpp"

#include <algorithm>
#include <bit>

namespace runabout {

ValueChooser::ValueChooser(Stream& random)
    : random_(random),
      edge_rate_(0.33 + (0.4 * random.fraction())),
      reuse_rate_(0.17 + (0.35 * random.fraction())) {}

std::int64_t ValueChooser::choose(const Draw& range) {
  std::vector<std::int64_t>& earlier = drawn_[{range.low, range.high}];
  const bool reuses = !earlier.empty() && random_.chance(reuse_rate_);
  const std::int64_t value =
      reuses ? earlier[random_.between(0, std::ssize(earlier) - 1)] : fresh_value(range);
  if (!reuses) earlier.push_back(value);
  return value;
}

std::int64_t ValueChooser::fresh_value(const Draw& range) {
  constexpr std::uint64_t small_range = 4;
  const std::uint64_t span = range.span();
  if (span <= small_range || !random_.chance(edge_rate_)) return random_.between(range.low, range.high);

  const double kind = random_.fraction();
  if (kind < 0.8) {
    const std::uint64_t inwards = kind < 0.66 ? 0 : 1;
    return range.at(random_.chance(0.5) ? inwards : span - inwards);
  }
  if (kind < 0.9 && range.low < 0 && range.high > 0) return random_.between(-1, 1);
  // Any order of magnitude, which a uniform draw from a wide range never gives.
  return range.at(
      random_.between(0, static_cast<std::int64_t>(span >> random_.between(1, 63 - std::countl_zero(span)))));
}

}  // namespace runabout
