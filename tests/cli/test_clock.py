"""Moving the clock of a Python app, in each way. The journeys check the time that it tells."""

import os

import pytest
from databases import app_command, running_app, world

ALMANAC = app_command("almanac.py", "{port}")


def stateless(journey, **parameters):
    return [*world(journey, **parameters), "--reset", "none"]


@pytest.mark.parametrize("wiring", [[], ["--clock", "faketime"], ["--clock", "header"], ["--restart-app"]])
def test_the_clock_moves_expires_cookies_and_is_back_for_the_next_trail(runabout, wiring):
    done = runabout(*stateless("travel"), "--app", ALMANAC, *wiring, "--shuffles", 2).expect(0)
    assert done.run["trail_count"] == 3


@pytest.mark.parametrize("journey", ["travel", "travel by hook"])
def test_the_clock_is_back_after_a_crash(runabout, journey):
    done = runabout(*stateless(journey, crash="yes"), "--app", ALMANAC, "--keep-going", "--shuffles", 1)
    assert [(failure["name"], failure["occurrences"]) for failure in done.run["failures"]] == [("crash", 2)]


def test_libfaketime_leaves_no_shared_memory_behind(runabout, tmp_path):
    app = "echo $FAKETIME_SHARED > shared; " + ALMANAC
    runabout(*stateless("travel"), "--app", app, "--shuffles", 0).expect(0)
    semaphore, memory = (name.lstrip("/") for name in (tmp_path / "shared").read_text().split())
    assert not {"sem." + semaphore, memory} & set(os.listdir("/dev/shm"))


def test_a_hook_moves_the_clock_of_a_running_app(runabout, tmp_path):
    with running_app(tmp_path, "almanac.py") as url:
        runabout(*stateless("travel by hook"), "--base-url", url, "--shuffles", 2).expect(0)


def test_travelling_with_no_clock_is_an_error(runabout, tmp_path):
    with running_app(tmp_path, "almanac.py") as url:
        done = runabout(*stateless("travel"), "--base-url", url).expect(2)
    assert done.error["code"] == "no_clock" and "--clock header" in done.err


def test_an_app_that_ignores_the_clock_is_an_error_and_no_failure(runabout):
    done = runabout(*stateless("travel and ask once"), "--app", "env -u LD_PRELOAD " + ALMANAC).expect(3)
    assert done.error["code"] == "clock_ignored" and not done.run["failures"]
