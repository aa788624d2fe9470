"""Shrinking and replay, through the binary. tests/unit/shrink has the shrinker's own quality tests."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from harness import SCRIPTED, TEST_PLUGINS

NOISE = {"name": "noise", "repeatable": {"min": 3}, "draws": [[0, 9]], "sql": ["INSERT INTO notes DEFAULT VALUES"]}


def faulty(fault, name="break"):
    return [
        NOISE,
        {"name": "arm", "draws": [[5, 99]]},
        {"name": name, "after": ["arm"], "draws": [[-9, 9]], "fault": fault},
    ]


def replay_commands(done):
    return [line.strip() for line in done.out.splitlines() if " replay @" in line]


@pytest.mark.parametrize("mode", ["--shuffles=0", "--seed=3", "--exhaustive", "--explore"])
@pytest.mark.parametrize("fault, kind", [("fail", "step"), ("throw", "step"), ("crash", "crash"), ("exit", "crash")])
def test_every_failure_is_shrunk_and_the_database_restored(runabout, notes, mode, fault, kind):
    failure = runabout(*runabout.scripted(faulty(fault)), *notes, mode).failure
    assert (failure["kind"], failure["name"]) == (kind, "break")
    assert failure["artifact"]["steps"] == [[None, "arm", 1, [5]], [None, "break", 1, [-9]]]
    with closing(sqlite3.connect(runabout.folder / "test.db")) as db:
        assert db.execute("SELECT count(*) FROM notes").fetchone() == (0,)
    assert not (runabout.folder / "test.db.runabout").exists()


def test_a_hang_is_shrunk(runabout, notes):
    done = runabout(*runabout.scripted(faulty("hang")), *notes, "--step-timeout=500ms")
    assert (done.failure["kind"], done.steps) == ("timeout", ["arm", "break"])


def test_a_crash_in_an_invariant_keeps_its_picks(journey):
    done = journey("crashing invariant")
    assert (done.failure["kind"], done.failure["name"], done.steps) == ("crash", "survives", ["draw"])
    assert "SIGABRT" in done.out and done.failure["artifact"]["steps"][0][3] == [1] and " 20" in done.out


def test_a_failing_condition_replays(journey):
    assert journey("bad condition").steps == ["arm", "guarded"]


@pytest.mark.parametrize(
    "low, high, limit",
    [
        (0, 1000, 417),
        (-1000, -1, -417),
        (-(2**63), 2**63 - 1, 5),
        (-(2**63), 2**63 - 1, -(2**62) + 3),
        (7, 2**63 - 1, 7),
    ],
)
def test_values_move_to_the_lowest_that_fails(journey, low, high, limit):
    steps = journey("threshold", low=low, high=high, limit=limit).failure["artifact"]["steps"]
    assert [(step[1], step[3]) for step in steps] == [("draw", [limit])]


def test_shrinking_never_slides_to_another_check(journey):
    done = journey("two checks")
    assert (done.steps, done.failure["message"]) == (["arm", "fire"], "fired")


def test_picks_booleans_texts_and_lists_shrink_and_are_shown(journey):
    done = journey("data", "--shuffles=100").expect(1)
    assert '"ben", true, "!", [30]' in done.out and len(done.steps) == 1


def test_the_raw_engine_keeps_values_out_of_shrinking(journey, runabout):
    done = journey("engine", "--seed=1")
    assert [len(step) for step in done.failure["artifact"]["steps"]] == [3]
    assert runabout.shell(replay_commands(done)[0]).code == 1


def test_a_values_only_shrink_says_so(runabout):
    done = runabout(*runabout.scripted([{"name": "only", "draws": [[1, 10**9]], "fault": "fail"}])).expect(1)
    assert "values" in done.out and "from 1 step" not in done.out


def test_shrinking_is_deterministic(journey):
    first, second = (journey("data", "--shuffles=100").failure for _ in range(2))
    assert first == second


def test_the_budget_holds_and_is_reported(journey):
    done = journey("threshold", "--shrink-budget=3", low=0, high=10**9, limit=10**8)
    assert done.failure["replays"] == 3 and "budget" in done.out


@pytest.mark.parametrize("flags, env", [(["--no-shrink"], {}), ([], {"RUNABOUT_SHRINK": "0"})])
def test_shrinking_can_be_turned_off(runabout, notes, flags, env):
    done = runabout(*runabout.scripted(faulty("fail")), *notes, *flags, env=env)
    assert (done.steps, done.failure["replays"]) == (["noise", "arm", "break"], 0)


def test_both_printed_commands_replay_whatever_the_names_hold(runabout, notes):
    done = runabout(*runabout.scripted(faulty("fail", 'it\'s "$(touch x)" é\n!'), name="a,b 'c'"), *notes)
    shrunk, full = (runabout.shell(line).expect(1) for line in replay_commands(done))
    assert "noise" not in shrunk.out and "noise" in full.out and not (runabout.folder / "x").exists()


def test_a_trail_file_is_data_and_needs_only_the_configuration(runabout, notes):
    runabout.scripted(faulty("fail"))
    shutil.copy(SCRIPTED, runabout.folder / "journeys.so")
    (runabout.folder / "runabout.toml").write_text('db = "sqlite:test.db"\n[param]\nscript = "script.json"\n')
    failure = runabout("run", "journeys.so").failure
    saved = json.loads((runabout.folder / failure["file"]).read_text())
    facts = dict(
        format=1,
        plugin="journeys.so",
        journeys=["journey"],
        parameters=["script"],
        kind="step",
        name="break",
        step="break",
    )
    assert saved == facts | failure["artifact"]
    assert runabout("replay", "@" + failure["file"]).failure["artifact"] == failure["artifact"]

    (runabout.folder / "runabout.toml").unlink()
    assert "--param script=" in runabout("replay", "@" + failure["file"]).expect(2).err


@pytest.mark.parametrize("plugin", [str(TEST_PLUGINS / "frozen.so"), "../frozen.so", "link.so"])
def test_a_trail_file_cannot_load_a_plugin_from_elsewhere(runabout, plugin):
    project = runabout.folder / "project"
    project.mkdir()
    shutil.copy(TEST_PLUGINS / "frozen.so", runabout.folder)
    (project / "link.so").symlink_to("../frozen.so")
    trail = json.dumps({"plugin": plugin, "seed": 1, "steps": [[None, "count", 1]]})
    assert runabout("replay", trail, cwd=project).expect(2).error["code"] == "untrusted_plugin"
    runabout("replay", trail, plugin, cwd=project).expect(0)


def test_a_php_artifact_replays_and_shrinks_on_request(runabout, notes):
    arguments = runabout.scripted(faulty("fail", "é/x"))[1:] + notes
    artifact = r'{"seed":7,"steps":[[null,"noise",4,[12]],[null,"arm",1],[null,"\u00e9\/x",1]]}'
    assert runabout("replay", artifact, *arguments).failure["artifact"]["steps"] == [
        [None, "noise", 4, [9]],
        [None, "arm", 1, [95]],
        [None, "é/x", 1, [8]],
    ]
    assert runabout("replay", artifact, *arguments, "--shrink").steps == ["arm", "é/x"]


@pytest.mark.parametrize(
    "entry, fragment",
    [
        ([None, "amr", 1], 'unknown step "amr"'),
        (["B", "arm", 1], 'unknown instance "B"'),
        ([None, "break", 1], '"break", is no longer reachable'),
    ],
)
def test_a_stale_trail_says_what_has_changed(runabout, entry, fragment):
    done = runabout("replay", json.dumps({"seed": 1, "steps": [entry]}), *runabout.scripted(faulty("fail"))[1:]).expect(
        2
    )
    assert done.error["code"] == "not_viable" and fragment in done.err


def test_names_and_messages_may_hold_any_bytes(journey, runabout):
    done = journey("odd byt\udce9s").expect(1)
    assert "\x1b" not in done.out
    assert runabout.shell(replay_commands(done)[0]).code == 1


def test_a_flaky_failure_is_kept_counted_and_shrunk_with_retries(journey):
    done = journey("flaky", "--seed=2", every=2)
    assert done.steps == ["toss"] and "5 of 10" in done.out


def test_a_failure_that_never_returns_is_kept(journey):
    done = journey("flaky", every=10**6)
    assert done.steps == ["noise", "toss"] and "0 of 10" in done.out


def test_shrinking_never_slides_to_another_type_of_exception(journey):
    assert journey("two exceptions").steps == ["arm", "fire"]


def test_keep_going_tells_a_steps_checks_apart(journey):
    assert {failure["message"] for failure in journey("two checks", "--keep-going").run["failures"]} == {
        "unarmed",
        "fired",
    }


def test_a_temporary_table_ends_with_its_trail(runabout, database):
    arguments = runabout.scripted([{"name": "scratch", "sql": ["CREATE TEMPORARY TABLE scratch (n int)"]}])
    assert runabout(*arguments, "--db", database.url, "--shuffles=2").expect(0).run["trail_count"] == 3


def test_a_static_that_leaks_between_trails_is_called_that(journey):
    assert "State leaks between trails" in journey("leaking static").expect(1).out
