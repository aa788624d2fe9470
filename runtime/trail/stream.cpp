#include "trail/stream.hpp"

#include <fmt/compile.h>
#include <zlib.h>

#include <algorithm>
#include <limits>

#include "support/text.hpp"

namespace runabout {
namespace {

template <typename Word, typename NextWord>
Word offset_within(Word span, NextWord next_word) {
  constexpr Word all_ones = std::numeric_limits<Word>::max();
  Word word = next_word();
  if (span == all_ones) return word;
  const Word count = span + 1;
  if ((count & span) == 0) return word & span;
  while (word > all_ones - (all_ones % count) - 1) word = next_word();
  return word % count;
}

}  // namespace

std::uint32_t crc32(std::string_view text) {
  return ::crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
}

std::int64_t derived_seed(const std::vector<std::string>& journeys, std::string_view index) {
  return crc32(join(journeys, "+").append("#").append(index));
}

std::uint32_t order_key(std::int64_t seed) { return crc32(std::to_string(seed) + "|__picker__"); }

std::uint32_t execution_key(std::int64_t seed, std::string_view label, std::string_view step,
                            std::int64_t run) {
  fmt::memory_buffer key;
  fmt::format_to(fmt::appender(key), FMT_COMPILE("{}|{}|{}|{}"), seed, label, step, run);
  return crc32({key.data(), key.size()});
}

std::uint32_t baseline_key(std::int64_t seed, std::string_view label) {
  return crc32(fmt::format("{}|__baseline__|{}", seed, label));
}

std::uint32_t teardown_key(std::int64_t seed, std::string_view label) {
  return crc32(fmt::format("{}|__teardown__|{}", seed, label));
}

std::uint32_t Stream::next() {
  constexpr std::size_t shift = 397;
  const std::size_t i = position_;
  position_ = (i + 1) % size;

  const std::size_t needed = std::min(size, i + shift + 1);
  std::uint32_t last = state_[seeded_ - 1];
  for (std::size_t k = seeded_; k < needed; ++k) {
    state_[k] = last = (1812433253U * (last ^ (last >> 30))) + static_cast<std::uint32_t>(k);
  }
  seeded_ = std::max(seeded_, needed);

  const std::uint32_t joined = (state_[i] & 0x80000000U) | (state_[position_] & 0x7FFFFFFFU);
  std::uint32_t x = state_[i] =
      state_[(i + shift) % size] ^ (joined >> 1) ^ ((joined & 1U) ? 0x9908B0DFU : 0U);
  x ^= x >> 11;
  x ^= (x << 7) & 0x9D2C5680U;
  x ^= (x << 15) & 0xEFC60000U;
  return x ^ (x >> 18);
}

std::int64_t Stream::between(std::int64_t low, std::int64_t high) {
  const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  const auto two_words = [this] {
    const std::uint64_t low_half = next();
    return low_half | (std::uint64_t{next()} << 32);
  };
  const std::uint64_t offset =
      span >> 32 == 0 ? offset_within(static_cast<std::uint32_t>(span), [this] { return next(); })
                      : offset_within(span, two_words);
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + offset);
}

}  // namespace runabout
