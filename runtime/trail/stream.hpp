// Seeded streams of numbers. They match the PHP package's bit for bit, so a seed means the same in both.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace runabout {

std::uint32_t crc32(std::string_view text);

/// Seed number `index`, given in decimal because a permutation's rank can pass 64 bits.
std::int64_t derived_seed(const std::vector<std::string>& journeys, std::string_view index);

/// What each of a trail's streams is seeded with.
std::uint32_t order_key(std::int64_t seed);
std::uint32_t execution_key(std::int64_t seed, std::string_view label, std::string_view step,
                            std::int64_t run);
std::uint32_t baseline_key(std::int64_t seed, std::string_view label);
std::uint32_t teardown_key(std::int64_t seed, std::string_view label);

/// `std::mt19937(seed)`, but seeded only as far as it is read: most streams give one or two numbers.
class Stream {
 public:
  explicit Stream(std::uint32_t seed) { state_[0] = seed; }

  std::uint32_t next();

  /// Uniform from `low` to `high` inclusive.
  std::int64_t between(std::int64_t low, std::int64_t high);

  /// Uniform from 0 up to 1.
  double fraction() { return next() / 4294967296.0; }
  bool chance(double probability) { return fraction() < probability; }

 private:
  static constexpr std::size_t size = 624;

  std::array<std::uint32_t, size> state_;  // only the first `seeded_` are set
  std::size_t seeded_ = 1;
  std::size_t position_ = 0;
};

}  // namespace runabout
