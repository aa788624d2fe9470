"""Apps that write late, flake, leak, die and hang."""

import re

import pytest


@pytest.mark.parametrize("remedy", ["eventually", "settle"])
def test_a_late_write_can_be_waited_for(web, remedy):
    web("late writes", "--shuffles=2", delay=400, remedy=remedy).expect(0)


def test_a_lasting_violation_is_a_failure(web):
    assert web("late writes", "--no-shrink", delay=60_000).steps == ["post"]


def test_a_brief_violation_is_checked_again(web):
    web("late writes", "--shuffles=3", delay=5).expect(0)


def test_a_write_after_the_reset_is_never_blamed_on_the_next_trail(web):
    done = web("stragglers", "--shuffles=6").expect(0)
    assert "late write" in done.out and done.run["trail_count"] == 7


def test_a_quiet_period_lets_writes_land_before_the_reset(web):
    assert "late write" not in web("stragglers", "--shuffles=3", "--quiet-period=500ms").expect(0).out


def test_leaking_state_is_told_from_flakiness(web):
    leak = web("one request", path="/leak").expect(1).out
    assert "State leaks between trails" in leak and "--restart-app" in leak
    web("one request", "--restart-app", "--shuffles=4", path="/leak").expect(0)


def test_a_flaky_app_is_called_that(web):
    done = web("one request", "--shuffles=200", path="/flaky").expect(1)
    assert re.search(r"[Rr]eproduced \d+ of \d+", done.out)


def test_an_app_that_dies_is_restarted_for_shrinking(web):
    done = web("one request", path="/die")
    assert (done.failure["kind"], done.steps) == ("crash", ["request"]) and done.failure["original_length"] > 1
    assert "the app exited with status 9" in done.out and "out of memory" in done.out


def test_a_5xx_fails_with_the_apps_log(web):
    done = web("one request", path="/status/500")
    assert done.steps == ["request"] and "serving a 500" in done.out


def test_a_request_has_a_deadline(web):
    done = web("one request", "--request-timeout=1s", path="/sleep/60000")
    assert (done.failure["kind"], done.steps) == ("timeout", ["request"])


@pytest.mark.parametrize(
    "path, fragment",
    [
        ("/drop", "Empty reply"),
        ("/partial", "bytes remaining"),
        ("/endless", "limit of 64 MiB"),
        ("/loop", "more than 20 times"),
    ],
)
def test_a_broken_response_fails_the_step(web, path, fragment):
    done = web("one request", path=path, follow="yes")
    assert done.steps == ["request"] and fragment in done.failure["message"]


def test_a_kept_connection_that_dies_is_no_failure_and_nothing_is_sent_twice(web, runabout):
    done = web("one request", "--shuffles=0", path="/stale").expect(0)
    assert "fresh connections" in done.out
    assert (runabout.folder / "requests.log").read_text().splitlines() == ["GET /echo", "POST /stale"] * 2


def test_a_trails_last_write_is_checked_once_the_app_has_settled(web):
    assert web("last write", "--shuffles=0").steps == ["noise", "post"]


def test_a_violation_that_passes_is_no_known_failure(web):
    done = web("late writes", "--shuffles=1", "--known=the count is right", delay=100, remedy="settle").expect(0)
    assert done.run["known_failures"][0]["occurrences"] == 0
