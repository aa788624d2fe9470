#include <gtest/gtest.h>

#include "run/verdict.hpp"

namespace runabout {
namespace {

RunResult judged(RunResult run, RunExtent extent) {
  judge_whole_run(run, extent);
  return run;
}

std::string error_code(const RunResult& run) { return run.error ? run.error->problem.code : ""; }

RunResult with_idle_step() {
  return {.trail_count = 1,
          .executions = 1,
          .coverage = {.steps = {{.name = "vote", .executions = 1, .required_share = 0},
                                 {.name = "post", .executions = 1, .effective = 1}}}};
}

TEST(Verdict, ARunThatTestedNothingIsAnError) {
  for (const RunExtent extent : {RunExtent::saved_trails, RunExtent::search})
    EXPECT_EQ(error_code(judged({.trail_count = 1}, extent)), "nothing_ran");
}

TEST(Verdict, SoIsOneWithNoViableOrder) {
  EXPECT_EQ(error_code(judged({.executions = 3}, RunExtent::every_order)), "not_viable");
}

TEST(Verdict, OneShardMayTestNothing) {
  EXPECT_EQ(status_of(judged({}, RunExtent::one_shard)), Status::passed);
}

TEST(Verdict, AMissingEffectFailsASearch) {
  EXPECT_EQ(status_of(judged(with_idle_step(), RunExtent::search)), Status::failed);
}

TEST(Verdict, SavedTrailsNeedNoEffect) {
  EXPECT_EQ(status_of(judged(with_idle_step(), RunExtent::saved_trails)), Status::passed);
}

TEST(Verdict, AFailureIsNotReplaced) {
  EXPECT_EQ(status_of(judged({.failures = {{}}}, RunExtent::search)), Status::failed);
}

TEST(Verdict, AFailedResetOutranksAFailureButAnAppThatDiedOfItDoesNot) {
  const auto exit_code_with = [](const char* code) {
    return exit_code_of({.runs = {{.error = ReportedError{{Blame::environment, code}}, .failures = {{}}}}});
  };
  EXPECT_EQ(exit_code_with("reset_failed"), 3);
  EXPECT_EQ(exit_code_with("app_unreachable"), 1);
}

}  // namespace
}  // namespace runabout
