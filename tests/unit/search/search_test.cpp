#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "search/closing.hpp"
#include "search/permutations.hpp"
#include "search/refusal_model.hpp"

namespace runabout {
namespace {

TEST(Permutations, AreTheValidOnesWithTheirRanksAmongAll) {
  const JourneyDeclaration journey{.steps = {{"a"},
                                             {.name = "b", .after = {"d"}},
                                             {.name = "c", .after = {"a"}, .min = 0},
                                             {"d"},
                                             {.name = "e", .after = {"c"}}}};
  const Roster roster({&journey});
  Permutations walked(roster);
  std::vector<Move> order(5);
  std::iota(order.begin(), order.end(), 0);
  const auto precedes = [&](Move a, Move b) {
    return std::ranges::find(order, a) < std::ranges::find(order, b);
  };
  for (int rank = 0; rank < 120; ++rank, std::ranges::next_permutation(order)) {
    if (!precedes(3, 1) || !precedes(2, 4)) continue;
    ASSERT_TRUE(walked.advance());
    EXPECT_EQ(walked.order(), order);
    EXPECT_EQ(walked.rank(), std::to_string(rank));
  }
  EXPECT_FALSE(walked.advance());
}

TEST(RefusalModel, BlamesTheFeatureThatNoEffectHasCleared) {
  enum : Hash { locked, open, rain, snow, sun };
  const auto state = [](Hash door, Hash weather) { return std::array{door, weather}; };
  RefusalModel refusals;
  refusals.note_refusal(state(locked, rain), 0.95);
  refusals.note_effect(state(open, rain));
  EXPECT_LT(refusals.chance_of_effect(state(locked, sun)), 0.1);
  EXPECT_EQ(refusals.chance_of_effect(state(open, snow)), 1);
}

TEST(Closing, PlaysSomeOfTheStepsThatCascadeAndTheGentlestFirst) {
  enum : Move { purge, rename, remove };
  const JourneyDeclaration journey{.steps = {{"purge"}, {"rename"}, {"remove"}}};
  const Roster roster({&journey});
  Experience experience(roster);
  experience.learn({.move = purge, .change = {.cascades = true, .undone = 0.9F}});
  experience.learn({.move = rename});
  experience.learn({.move = remove, .change = {.cascades = true, .undone = 0.1F}});
  const StateView view({});
  const Situation now(roster, view, Provenance(view), experience);

  std::set<std::vector<Move>> endings;
  for (std::uint32_t seed = 1; seed <= 100; ++seed) {
    Stream random(seed);
    Closing closing(roster, experience, random);
    Counts counts(roster);
    std::vector<Move> ending;
    while (const std::optional<Move> move = closing.next({roster, counts, {}, {}}, now, true))
      counts.add(ending.emplace_back(*move));
    endings.insert(ending);
  }
  EXPECT_EQ(endings, (std::set<std::vector<Move>>{{}, {purge}, {remove}, {remove, purge}}));
}

TEST(Lessons, EachWorkerGetsEachOnceAndANewOneGetsTheLatest) {
  Lessons lessons;
  std::uint64_t taught = 0;
  for (Move move = 0; move < 300; ++move) {
    lessons.add(Lesson(100, {.move = move}));
    const std::vector<Lesson> fresh = lessons.take(taught);
    ASSERT_EQ(fresh.size(), 1U);
    EXPECT_EQ(fresh.front().front().move, move);
  }
  std::uint64_t new_worker = 0;
  const std::vector<Lesson> kept = lessons.take(new_worker);
  EXPECT_LT(kept.size(), 300U);
  EXPECT_EQ(kept.back().front().move, 299U);
}

}  // namespace
}  // namespace runabout
