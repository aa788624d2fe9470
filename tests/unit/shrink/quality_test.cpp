// Each planted bug has its shortest trail and a ceiling on replays, since every replay costs a reset.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <utility>

#include "shrink/shrinker.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

using Executions = std::vector<Execution>;

/// The name of what has gone wrong after the last of those executions, if anything has.
using Bug = std::function<std::string(const Executions&)>;

/// Steps are letters, and "b" comes after "a". In a trail, "c7" is step c drawing 7.
class Shrinking : public testing::Test {
 protected:
  std::string shrink_trail(const std::string& written, const Bug& bug, const ShrinkOptions& options = {}) {
    Plan plan;
    for (const std::string_view word : split(written, ' ')) {
      plan.executions.push_back({static_cast<Move>(word[0] - 'a'), 1, std::vector<std::int64_t>()});
      if (word.size() > 1) plan.executions.back().values = {{*parse_integer(word.substr(1))}};
    }
    result = unshrunk(play(plan, bug));
    const Replay replay = [&](std::span<const Plan> plans) {
      std::vector<Outcome> outcomes;
      for (const Plan& each : plans) {
        replayed.push_back(write(each));
        outcomes.push_back(play(each, bug));
      }
      return outcomes;
    };
    shrink(result, roster_, replay, options);
    return write(result.plan);
  }

  static std::int64_t runs(const Executions& executions, char step) {
    return std::ranges::count(executions, step - 'a', &Execution::move);
  }

  static std::vector<std::int64_t> values(const Executions& executions, char step) {
    std::vector<std::int64_t> drawn;
    for (const Execution& each : executions) {
      if (std::cmp_equal(each.move, step - 'a')) drawn.push_back(each.draws.at(0).value);
    }
    return drawn;
  }

  Shrunk result;
  std::vector<std::string> replayed;

 private:
  Outcome play(const Plan& plan, const Bug& bug) const {
    Outcome outcome;
    Counts counts(roster_);
    for (const PlannedExecution& planned : plan.executions) {
      EXPECT_TRUE(counts.allows(planned.move)) << write(plan);
      counts.add(planned.move);
      Execution& execution =
          outcome.trail.executions.emplace_back(Execution{planned.move, planned.run, true});
      const std::int64_t high = planned.move == 'k' - 'a' ? 9 : INT64_MAX;
      for (const std::int64_t value : *planned.values) execution.draws.push_back({value, 0, high});
      if (const std::string name = bug(outcome.trail.executions); !name.empty()) {
        outcome.failure = {
            .kind = FailureKind::invariant, .name = name, .position = outcome.trail.executions.size() - 1};
        break;
      }
    }
    return outcome;
  }

  static std::string write(const Plan& plan) {
    std::vector<std::string> words;
    for (const PlannedExecution& planned : plan.executions) {
      words.emplace_back(1, static_cast<char>('a' + planned.move));
      for (const std::int64_t value : planned.values.value_or(std::vector<std::int64_t>()))
        words.back() += std::to_string(value);
    }
    return join(words, " ");
  }

  static JourneyDeclaration alphabet() {
    JourneyDeclaration journey;
    for (char step = 'a'; step <= 'z'; ++step)
      journey.steps.push_back({.name = std::string(1, step), .max = unlimited});
    journey.steps[1].after = {"a"};
    return journey;
  }

  JourneyDeclaration journey_ = alphabet();
  Roster roster_{{&journey_}};
};

std::string noise(int pairs) {
  std::string words;
  for (int i = 0; i < pairs; ++i) words += "x y ";
  return words;
}

TEST_F(Shrinking, FindsThreeStepsAmongHundreds) {
  const Bug bug = [](const Executions& trail) {
    return runs(trail, 'c') > 0 && runs(trail, 'b') > 0 ? "bug" : "";
  };
  EXPECT_EQ(shrink_trail(noise(50) + "c " + noise(50) + "a " + noise(50) + "b", bug), "c a b");
  EXPECT_LE(result.replays, 15);
}

TEST_F(Shrinking, KeepsAsManyRunsAsAThresholdNeeds) {
  EXPECT_EQ(shrink_trail("c x c y c x x c c y c",
                         [](const Executions& trail) { return runs(trail, 'c') == 6 ? "bug" : ""; }),
            "c c c c c c");
  EXPECT_LE(result.replays, 10);
}

TEST_F(Shrinking, LowersEqualValuesTogether) {
  const Bug twins = [](const Executions& trail) {
    const auto drawn = values(trail, 'c');
    return std::set(drawn.begin(), drawn.end()).size() < drawn.size() && drawn.back() >= 500 ? "bug" : "";
  };
  EXPECT_EQ(shrink_trail("c731234 c5 x c731234", twins), "c500 c500");
  EXPECT_LE(result.replays, 35);
}

TEST_F(Shrinking, LowersAValueOfWhichOnlyMultiplesFail) {
  const Bug even = [](const Executions& trail) {
    const std::int64_t value = values(trail, 'c').back();
    return value >= 10 && value % 2 == 0 ? "bug" : "";
  };
  EXPECT_EQ(shrink_trail("c343688", even), "c10");
  EXPECT_LE(result.replays, 20);
}

TEST_F(Shrinking, KeepsTheOrderOfValuesWithoutBisecting) {
  const Bug falling = [](const Executions& trail) {
    const auto drawn = values(trail, 'c');
    return drawn.size() == 3 && drawn[0] > drawn[1] && drawn[1] > drawn[2] ? "bug" : "";
  };
  EXPECT_EQ(shrink_trail("c9000000000 c8000000 c70000", falling), "c2 c1 c0");
  EXPECT_LE(result.replays, 15);
}

TEST_F(Shrinking, ReturnsToLengthOnceAValueHasFallen) {
  const Bug enough = [](const Executions& trail) {
    return runs(trail, 'd') > 0 && runs(trail, 'c') > values(trail, 'd').back() ? "bug" : "";
  };
  EXPECT_EQ(shrink_trail("c c c c d3", enough), "c d0");
  EXPECT_LE(result.replays, 10);
}

TEST_F(Shrinking, AimsAnIndexAtTheRowThatIsLeft) {
  const Bug hits_odd_row = [](const Executions& trail) {
    const auto rows = values(trail, 'c');
    const auto aims = values(trail, 'k');
    return !aims.empty() && aims.back() < std::ssize(rows) && rows[aims.back()] == 77 ? "bug" : "";
  };
  EXPECT_EQ(shrink_trail("c1 c2 c77 k2", hits_odd_row), "c77 k0");
  EXPECT_LE(result.replays, 45);
}

TEST_F(Shrinking, DropsAStepWithTheOneThatUndoesIt) {
  const Bug unlocked = [](const Executions& trail) {
    return runs(trail, 'd') > 0 && runs(trail, 'c') > 0 && runs(trail, 'a') == runs(trail, 'b') ? "bug" : "";
  };
  EXPECT_EQ(shrink_trail("a c b d", unlocked), "c d");
}

TEST_F(Shrinking, NeverSlidesToAnotherBugNorRepeatsAReplay) {
  const Bug two = [](const Executions& trail) -> std::string {
    if (runs(trail, 'd') == 0) return {};
    return runs(trail, 'c') > 0 ? "first" : "second";
  };
  EXPECT_EQ(shrink_trail(noise(8) + "c " + noise(8) + "d", two), "c d");
  EXPECT_EQ(std::set(replayed.begin(), replayed.end()).size(), replayed.size());
}

TEST_F(Shrinking, GivesTheSameResultAtAnyWidthAndStopsAtItsBudget) {
  const Bug bug = [](const Executions& trail) {
    return runs(trail, 'd') > 0 && runs(trail, 'x') > 2 && values(trail, 'd').back() > 999 ? "bug" : "";
  };
  for (const std::size_t budget : {7, 1000}) {
    const std::string alone = shrink_trail(noise(9) + "d123456", bug, {budget, 1});
    const std::size_t replays = result.replays;
    EXPECT_EQ(shrink_trail(noise(9) + "d123456", bug, {budget, 4}), alone);
    EXPECT_EQ(result.replays, replays);
    EXPECT_EQ(result.budget_spent, replays == budget);
  }
}

}  // namespace
}  // namespace runabout
