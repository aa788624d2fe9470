#include "search/schedule.hpp"

#include <cmath>

#include "search/permutations.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "trail/stream.hpp"

namespace runabout {
namespace {

Schedule numbered(std::optional<std::uint64_t> size, std::function<Plan(std::uint64_t)> plan_number) {
  auto next = [size, plan_number = std::move(plan_number), index = std::uint64_t{0}]() mutable {
    return size && index >= *size ? std::nullopt : std::optional(plan_number(index++));
  };
  return {std::move(next), size};
}

/// 48 bits: enough that a night's trails do not repeat, and few enough for any JSON reader.
std::int64_t seed_from(std::int64_t base, std::uint64_t index) {
  return static_cast<std::int64_t>(mix(mix(0, base), index) >> 16);
}

}  // namespace

Plan shuffled_plan(std::int64_t seed, const ShuffleOptions& options) {
  return {options.repeat_bias > 1 ? Mode::repeat_heavy : Mode::shuffled, seed};
}

Schedule shuffles(const Roster& roster, std::optional<std::uint64_t> count, const ShuffleOptions& options,
                  std::optional<std::int64_t> base) {
  if (count) ++*count;
  return numbered(count, [names = roster.journey_names(), options, base](std::uint64_t index) {
    if (index == 0) return Plan{Mode::canonical, derived_seed(names, "0")};
    return shuffled_plan(base ? seed_from(*base, index) : derived_seed(names, std::to_string(index)),
                         options);
  });
}

Schedule every_order(const Roster& roster, std::uint64_t limit) {
  if (roster.instances().size() > 1) {
    throw input_error("usage",
                      "--exhaustive plays one instance; drop --interleave, or use --shuffles or --explore");
  }
  const auto next = [names = roster.journey_names(),
                     orders = Permutations(roster)]() mutable -> std::optional<Plan> {
    if (!orders.advance()) return std::nullopt;
    Plan plan{Mode::exhaustive, derived_seed(names, orders.rank())};
    for (const Move move : orders.order()) plan.executions.push_back({move});
    return plan;
  };
  // Counting a vast number takes long, and is needless if even all n! are within the limit.
  constexpr std::uint64_t vast = 1'000'000;
  const bool all_fit = std::tgamma(roster.size() + 1.0) <= static_cast<double>(limit);
  std::uint64_t count = 0;
  for (Permutations counting(roster); counting.advance(); throw_if_interrupted()) {
    if (++count > vast && all_fit) return {next};
    if (count <= limit) continue;
    throw input_error(
        "too_many_orderings",
        "the {} steps have more than {} valid orderings; raise the limit with --exhaustive=LIMIT, "
        "narrow them with `after`, or use --shuffles",
        roster.size(), limit);
  }
  return {next, count};
}

Schedule exploration(std::int64_t seed) {
  return numbered(std::nullopt,
                  [seed](std::uint64_t index) { return Plan{Mode::explored, seed_from(seed, index)}; });
}

Schedule listed(std::vector<Plan> plans) {
  const std::uint64_t size = plans.size();
  return numbered(size, [plans = std::move(plans)](std::uint64_t index) { return plans[index]; });
}

Schedule concatenated(Schedule first, Schedule second) {
  if (second.size) *second.size += first.size.value_or(0);
  auto next = [head = std::move(first.next), tail = std::move(second.next)] {
    std::optional<Plan> plan = head();
    return plan ? plan : tail();
  };
  return {std::move(next), second.size};
}

Schedule shard_of(Schedule whole, std::uint64_t index, std::uint64_t count) {
  if (whole.size) *whole.size = (*whole.size + count - index) / count;
  auto next = [source = std::move(whole.next), others = index - 1, count]() mutable {
    for (; others > 0; --others) source();
    others = count - 1;
    return source();
  };
  return {std::move(next), whole.size};
}

}  // namespace runabout
