#include <gtest/gtest.h>

#include "run/budget.hpp"

namespace runabout {
namespace {

using namespace std::chrono_literals;

const Plan shuffled{Mode::shuffled};

Outcome played(std::size_t length, Mode mode = Mode::shuffled, Ending ending = Ending::completed) {
  return {.trail = {.mode = mode, .executions = std::vector<Execution>(length)}, .ending = ending};
}

TEST(Budget, AllowsATrailWhatIsLeft) {
  Budget budget({.max_executions = 10}, 1);
  budget.charge(played(4));
  EXPECT_EQ(budget.allowance_for(shuffled).executions, 6);
}

TEST(Budget, CutsATrailThatLiesBeyondIt) {
  Budget budget({.max_executions = 5}, 2);
  budget.charge(played(4));
  const Budget::Charge charge = budget.charge(played(4));
  EXPECT_EQ(charge.executions, 1);
  EXPECT_TRUE(charge.is_cut && budget.is_spent(now()));
}

TEST(Budget, LetsLaterTrailsCountAfterOneThatTimeCut) {
  Budget budget({.time_limit = 1s}, 2);
  const Budget::Charge charge = budget.charge(played(2, Mode::shuffled, Ending::cut));
  EXPECT_TRUE(charge.is_cut && !budget.is_spent(now()));
}

TEST(Budget, IsSpentByEmptyTrailsToo) {
  Budget budget({.max_executions = 1}, 1);
  budget.charge(played(0));
  EXPECT_TRUE(budget.is_spent({}));
}

TEST(Budget, DoesNotApplyToSavedTrails) {
  Budget budget({.max_executions = 1}, 1);
  EXPECT_EQ(budget.allowance_for({Mode::replayed}).executions, UINT64_MAX);
  EXPECT_FALSE(budget.charge(played(5, Mode::replayed)).is_cut);
  EXPECT_FALSE(budget.is_spent({}));
}

TEST(Budget, CountsTimeFromItsStart) {
  Budget budget({.time_limit = 10s}, 1);
  budget.start(Instant(5s));
  EXPECT_FALSE(budget.is_spent(Instant(14s)));
  EXPECT_TRUE(budget.is_spent(Instant(15s)));
}

TEST(Budget, EndsAGuidedSearchThatHasNoLimit) {
  EXPECT_EQ(Budget({.kind = SearchKind::explore}, 1).allowance_for({Mode::explored}).executions, 5000);
}

TEST(Budget, KeepsExplorersIndependentOfEachOther) {
  Budget budget({.kind = SearchKind::explore, .max_executions = 10}, 2);
  budget.charge(played(4, Mode::explored));
  EXPECT_EQ(budget.allowance_for({Mode::explored}).executions, 10);
}

}  // namespace
}  // namespace runabout
