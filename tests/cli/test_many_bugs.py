"""Going on past failures, known failures and regression trails."""

import shutil

import pytest

STEPS = [
    {"name": "noise", "repeatable": {}},
    {"name": "arm", "optional": True, "sql": ["UPDATE totals SET n = 1"]},
    {
        "name": "note",
        "optional": True,
        "repeatable": {},
        "sql": ["INSERT INTO notes SELECT NULL, 'x' FROM totals WHERE n"],
    },
    {"name": "import", "optional": True, "sql": ["INSERT INTO notes SELECT NULL, 'y' FROM totals WHERE n"]},
    {"name": "explode", "optional": True, "when": {"fewer": ["arm", "noise"]}, "after": ["arm"], "fault": "crash"},
]
ALL = {("no notes", "note"), ("no notes", "import"), ("explode", "explode")}


@pytest.fixture
def buggy(runabout, notes):
    arguments = runabout.scripted(STEPS, {"no notes": "SELECT id FROM notes"})
    return lambda *flags: runabout(*arguments, *notes, "--min-length=8", *flags)


def groups(done):
    return {(failure["name"], failure["step"]) for failure in done.run["failures"]}


def test_keep_going_shrinks_one_of_each_group_and_counts_the_rest(buggy):
    done = buggy("--keep-going", "--shuffles=100").expect(1)
    assert groups(done) == ALL and done.run["trail_count"] == 101
    assert sorted(len(failure["artifact"]["steps"]) for failure in done.run["failures"]) == [2, 2, 4]
    assert sum(failure["occurrences"] for failure in done.run["failures"]) < done.run["coverage"]["trails"] == 101


def test_a_trail_goes_on_past_a_known_failure_and_only_new_rows_count(buggy):
    done = buggy("--keep-going", "--shuffles=100", "--known=no notes@note")
    assert groups(done) == {("no notes", "import"), ("explode", "explode")}


def test_known_failures_do_not_fail_the_run_and_are_missed_when_gone(runabout, notes):
    arguments = [*runabout.scripted(STEPS[:-1], {"no notes": "SELECT id FROM notes"}), *notes, "--min-length=8"]
    done = runabout(*arguments, "--shuffles=50", "--known=no notes", "--known=no notes@noise").expect(0)
    assert [known["occurrences"] > 0 for known in done.run["known_failures"]] == [True, False]
    assert "stopped happening" in done.out


def test_a_known_step_does_not_hide_a_crash(buggy):
    assert buggy("--shuffles=100", "--known=no notes", "--known=explode").failure["kind"] == "crash"


def test_a_mistyped_known_failure_is_refused(buggy):
    assert "no ntoes" in buggy("--known=no ntoes").expect(2).err


def test_regression_trails_are_replayed_first(buggy, runabout):
    flags = ["--known=no notes", "--interleave=journey,journey"]
    shutil.copytree(
        (runabout.folder / buggy(*flags, "--shuffles=100").failure["file"]).parent, runabout.folder / "trails"
    )
    buggy("--known=no notes", "--shuffles=0").expect(0)
    done = buggy("--known=no notes", "--shuffles=0", "--regressions=trails")
    assert done.failure["name"] == "explode" and done.run["journeys"] == ["journey", "journey"]


def test_a_stale_regression_trail_is_named(buggy, runabout):
    (runabout.folder / "trails").mkdir()
    (runabout.folder / "trails/old.json").write_text('{"seed": 1, "steps": [[null, "explode", 1]]}')
    assert "trails/old.json" in buggy("--regressions=trails").expect(2).err
