#include <gtest/gtest.h>

#include "fake_store.hpp"
#include "invariants/monitor.hpp"

namespace runabout {
namespace {

using namespace std::chrono_literals;

/// Shows `result` until `passes_at`, on a clock that only pauses move.
struct FakeHost final : CheckHost {
  CheckResult look(const States& before) override {
    ++looks;
    states_given = before;
    return timer.passed < passes_at ? result : CheckResult();
  }
  Duration settle() override { return grace; }
  bool has_late_write() override { return timer.passed >= passes_at; }
  void note_waited(bool) override {}
  bool note_if_known(const TrailFailure&) override { return is_known; }

  CheckResult result{.violations = {{"id=1", "post 1 is wrong"}}};
  Duration passes_at = Duration::max();
  Duration grace{};
  bool is_known = false;
  FakeTimer timer;
  int looks = 0;
  States states_given;
};

class Monitor : public testing::Test {
 protected:
  /// The failure's message, or nothing.
  std::string check() {
    try {
      monitor.check(host, host.timer);
      return "";
    } catch (const TrailFailure& thrown) {
      return thrown.what();
    }
  }

  void tolerate_present_rows() {
    host.is_known = true;
    check();
    host.is_known = false;
  }

  FakeHost host;
  InvariantMonitor monitor{{.kind = InvariantKind::sql}};
};

TEST_F(Monitor, FailsOnceTheGraceIsOver) {
  host.grace = 100ms;
  EXPECT_EQ(check(), "post 1 is wrong");
  EXPECT_GE(host.timer.passed, 100ms);
}

TEST_F(Monitor, AcceptsAViolationThatPassesInTime) {
  host.grace = 100ms;
  host.passes_at = 60ms;
  EXPECT_EQ(check(), "");
}

TEST_F(Monitor, WaitsAsLongAsEventuallySays) {
  monitor = InvariantMonitor({.eventually = 5s});
  host.passes_at = 4s;
  EXPECT_EQ(check(), "");
}

TEST_F(Monitor, AsksAPlainCallbackOnlyOnce) {
  monitor = InvariantMonitor({.kind = InvariantKind::callback});
  check();
  EXPECT_EQ(host.looks, 1);
}

TEST_F(Monitor, AsksItAgainAfterALateWrite) {
  monitor = InvariantMonitor({.kind = InvariantKind::callback});
  host.grace = 100ms;
  host.passes_at = 60ms;
  EXPECT_EQ(check(), "");
  EXPECT_EQ(host.looks, 2);
}

TEST_F(Monitor, ReportsOnlyRowsThatNoKnownFailureLeft) {
  tolerate_present_rows();
  host.result.violations.push_back({"id=2", "post 2 is wrong"});
  EXPECT_EQ(check(), "post 2 is wrong");
}

TEST_F(Monitor, ToleratesNothingInTheNextTrail) {
  tolerate_present_rows();
  monitor.start_trail();
  EXPECT_EQ(check(), "post 1 is wrong");
}

TEST_F(Monitor, HandsTheStatesToTheNextCheck) {
  host.result = {.states = {{"id=1", 3}}};
  check();
  check();
  EXPECT_EQ(host.states_given, host.result.states);
}

}  // namespace
}  // namespace runabout
