"""Guided search finds each planted bug and ends at its shortest trail, and no mode accuses an app without one."""

import json
import os
import shlex
import subprocess
import sys
from statistics import median

import pytest
from databases import NO_WAIT
from harness import ROOT, SCRIPTED

GROUND = ROOT / "tests/bench/proving-ground"
SCENARIOS = sorted(GROUND.glob("scenarios/*.py"))
EXECUTIONS = os.environ.get("RUNABOUT_TEST_EXECUTIONS", "1000")


def play(runabout, scenario, app_flags, *flags):
    app = [sys.executable, str(GROUND / "app.py"), "--scenario", str(scenario)]
    description = json.loads(subprocess.check_output([*app, "--describe"]))
    (runabout.folder / "script.json").write_text(json.dumps(description))
    instances = ",".join([description["name"]] * description["instances"])
    command = f"{shlex.join(app)} --port {{port}} --db {{db}} {app_flags}"
    arguments = ["--param=script=script.json", "--param=post=/step", "--interleave", instances, "--db=sqlite:app.db"]
    return runabout("run", SCRIPTED, *arguments, "--app", command, *flags, timeout=600), description["minimal"]


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_the_bug_is_found_and_shrunk(runabout, scenario):
    done, shortest = play(runabout, scenario, "", "--explore", "--seed=1", NO_WAIT)
    assert len(done.steps) == shortest and done.failure["replays"] <= 60


def test_a_step_that_runs_once_and_is_refused_late_is_tried_earlier(runabout):
    def executions(seed):
        flags = "--explore", f"--seed={seed}", "--no-shrink", NO_WAIT
        return play(runabout, GROUND / "scenarios/order_states.py", "", *flags)[0].expect(1).run["executions"]

    assert median(map(executions, range(1, 6))) < 150


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
@pytest.mark.parametrize("mode", ["--explore", "--repeat-heavy --min-length=40", "--min-length=20"])
def test_the_fixed_app_raises_no_alarm(runabout, scenario, mode):
    done, _ = play(runabout, scenario, "--fixed", *mode.split(), "--max-executions", EXECUTIONS)
    assert done.expect(0).run["requests"] == int(EXECUTIONS)


@pytest.mark.parametrize(
    "scenario", ["more-scenarios/folder_cycle", "shrink-scenarios/closed_period", "shrink-scenarios/stale_token"]
)
def test_rows_are_picked_anew_and_steps_moved_alike_on_any_number_of_jobs(runabout, scenario):
    flags = ["--shuffles=2000", NO_WAIT]
    one, shortest = play(runabout, GROUND / f"{scenario}.py", "", *flags)
    three, _ = play(runabout, GROUND / f"{scenario}.py", "", *flags, "--jobs=3")
    assert len(one.steps) == shortest and one.failure["artifact"] == three.failure["artifact"]
