"""What a journey can declare and do."""

import re

import pytest
from harness import ROOT, TEST_PLUGINS


def said(done):
    return [line[2:].strip() for line in done.err.splitlines() if line.startswith("> ")]


def test_checks_follow_the_act_and_conditions_choose_between_them(journey):
    assert said(journey("checks", "--shuffles=0").expect(0)) == ["act", "check", "then", "otherwise"]


def test_a_failed_check_shows_expected_actual_and_its_line(journey):
    done = journey("checks", total="5").expect(1)
    line = int(re.search(r"journeys\.cpp:(\d+)", done.out)[1])
    assert "the total" in (ROOT / "tests/plugins/journeys.cpp").read_text().splitlines()[line - 1]
    assert re.search(r'expected: +"4"', done.out) and re.search(r'actual: +"5"', done.out)
    assert (done.failure["kind"], done.failure["name"], done.steps) == ("step", "compare", ["compare"])


def test_each_instance_and_trail_has_its_own_context(runabout):
    runabout("run", TEST_PLUGINS / "journeys.so", "--interleave", "memory,memory").expect(0)


def test_an_invariants_state_lasts_one_trail_of_one_instance(runabout):
    runabout("run", TEST_PLUGINS / "journeys.so", "--interleave", "invariant state,invariant state").expect(0)
    runabout("run", TEST_PLUGINS / "journeys.so", "--interleave", ",".join(["invariant state"] * 3)).expect(1)


def test_teardowns_and_deferred_calls_run_last_first(journey):
    assert said(journey("teardowns", "--shuffles=0").expect(0)) == ["tidy", "deferred by open", "close"]


@pytest.mark.parametrize("teardown", ["", "fail", "crash"])
def test_a_teardown_runs_after_a_failure_and_never_hides_it(journey, teardown):
    done = journey("teardowns", step="fail", teardown=teardown)
    assert (done.failure["kind"], done.failure["message"]) == ("step", "the step failed")
    assert said(done)[0] == "tidy"


def test_a_teardown_that_fails_alone_fails_the_trail_and_the_rest_still_run(journey):
    done = journey("teardowns", teardown="fail")
    assert done.failure["message"] == "in a teardown: the teardown failed"
    assert said(done)[:3] == ["tidy", "deferred by open", "close"]


def test_around_step_wraps_an_instances_steps_and_invariants(runabout):
    done = runabout("run", TEST_PLUGINS / "journeys.so", "--interleave", "hooks,hooks", "--shuffles=0")
    checks = ["enter A", "invariant A", "enter B", "invariant B"]
    assert said(done) == [*checks, "enter A", "step A", *checks, "enter B", "step B", *checks, "canonical step 5 idle"]


def test_around_step_must_call_through(journey):
    assert "without calling through" in journey("hooks", skip="yes").expect(2).err


def test_a_violation_names_both_instances_and_the_row(runabout, notes):
    done = runabout("run", TEST_PLUGINS / "journeys.so", "--interleave", "writer,reader", *notes)
    assert done.failure["artifact"]["steps"] == [["A", "write", 1]]
    assert re.search(r"sees no notes.*B.*write.*A", done.out) and 'id=1, owner="A"' in done.out


def test_a_picked_row_is_shown_by_its_key(journey, notes):
    done = journey("rows", *notes, "--min-length=12", bad=2)
    assert done.steps == ["add", "add", "open"] and "id=2" in done.out


def test_picking_from_no_rows_has_no_effect(journey, notes):
    assert "no row to pick" in journey("rows", *notes, "--coverage").expect(0).out


def test_a_pass_is_one_line_and_names_the_idle_steps(journey):
    first, *rest = journey("effects").expect(0).out.splitlines()
    assert re.search(r"11 trails, 63 executions, 0 checks in \d+ ms", first)
    assert len(rest) == 2 and "unreached" in rest[0] and "idles" in rest[1]


def test_coverage_gives_the_reasons_for_no_effect(journey):
    assert re.search(r"rare +41 +11 +11 +done already \(30\)", journey("effects", "--coverage").out)


def test_effect_can_be_required(journey):
    assert "idles" in journey("effects", "--require-effect").expect(1).out
    journey("effects", share=0.26).expect(0)
    journey("effects", share=0.3).expect(1)


@pytest.mark.parametrize(
    "mistake, fragments",
    [
        ("wrong type", ['"post" holds text, not an integer']),
        ("unknown key", ['"psot"', '"post"', "has()"]),
        ("unknown step", ['Did you mean "step"']),
        ("no response", ["no response yet"]),
        ("request", ["no base URL", "--base-url", "--app"]),
        ("sql", ["--db"]),
        ("empty pick", ["nothing to pick", "`when`"]),
        ("backward range", ["from 2 to 1"]),
        ("endless draws", ["limited to 100000 draws"]),
    ],
)
def test_a_mistake_in_a_step_names_the_fix(journey, mistake, fragments):
    done = journey("mistakes", mistake=mistake).expect(2)
    assert all(fragment in done.err for fragment in fragments), done


@pytest.mark.parametrize(
    "steps, flags, fragments",
    [
        ([], [], ["no steps"]),
        ([{"name": "a"}, {"name": "a"}], [], ['duplicate step name "a"']),
        ([{"name": "pay"}, {"name": "b", "after": ["pya"]}], [], ['"pya"', 'Did you mean "pay"']),
        ([{"name": "a", "repeatable": {"min": 3, "max": 2}}], [], ["min 3 above its max 2"]),
        ([{"name": "a", "weight": 0}], [], ["weight 0"]),
        ([{"name": "a", "weight": 2**62, "repeatable": {}}], ["--repeat-heavy"], ["64 bits"]),
        ([{"name": "a", "after": ["b"]}, {"name": "b"}], [], ["not enabled in declared order", 'after "b"']),
        ([{"name": "a", "when": {"ran": "a"}}], ["--seed=1"], ["deadlock", '"a" ran 0 of 1']),
        ([{"name": "a", "when": {"ran": "a"}}, {"name": "b", "repeatable": {}}], ["--seed=1"], ["runaway", '"a"']),
        ([{"name": "a", "when": {"ran": "a"}}], ["--exhaustive"], ["no ordering was viable"]),
        ([{"name": "a"}], ["--exhaustive", "--interleave=journey,journey"], ["one instance"]),
        ([{"name": "a", "optional": True, "when": {"ran": "a"}}], ["--seed=1"], ["nothing was executed"]),
        ([{"name": str(n)} for n in range(10_001)], [], ["limit is 10000"]),
        ([{"name": "a"}], ["--interleave=" + ",".join(["journey"] * 1001)], ["1000 instances"]),
        ([{"name": "a", "repeatable": {"min": 2**62}}], [], ["limited to 1000000 executions"]),
    ],
    ids=lambda value: value[0] if value and isinstance(value[0], str) and len(value[0]) < 50 else "",
)
def test_a_journey_that_cannot_be_played_names_the_fix(runabout, steps, flags, fragments):
    done = runabout(*runabout.scripted(steps), *flags).expect(2)
    assert all(fragment in done.err for fragment in fragments), done
