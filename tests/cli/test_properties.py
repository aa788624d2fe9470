"""Seeded properties over random journeys, and the promise that jobs and shards change nothing."""

import json
import math
import random
import zlib
from collections import Counter

import pytest
from harness import WEB_APP

SEEDS = range(8)


def random_steps(seed):
    chance = random.Random(seed)
    steps = []
    for name in "abcdef"[: chance.randint(3, 6)]:
        step = {"name": name, "weight": chance.randint(1, 3), "optional": chance.random() < 0.3}
        step["after"] = [other["name"] for other in steps if chance.random() < 0.25 and "when" not in other]
        step["draws"] = [
            sorted(chance.choices([-(2**63), -5, 0, 3, 2**40], k=2)) for _ in range(chance.randint(0, 2))
        ]
        if chance.random() < 0.6:
            step["repeatable"] = {"max": chance.choice([2, 4, None])}
        if steps and step["optional"]:
            step["when"] = {"not_ran": chance.choice(steps)["name"]}
        steps.append(step)
    return steps


def with_bug(steps):
    """The first step breaks the invariant if the last has run before it."""
    first, *middle, last = steps
    arm = {"when": {}, "sql": ["UPDATE totals SET n = 1"]}
    fire = {"repeatable": {}, "sql": ["INSERT INTO notes SELECT NULL, 'x' FROM totals WHERE n"]}
    return [first | fire, *middle, last | arm], {"no notes": "SELECT id FROM notes"}


def assert_legal(trail, steps):
    declared = {step["name"]: step for step in steps}
    counts = Counter()
    for label, name, _, values in trail["steps"]:
        step = declared[name]
        assert counts[label, name] < (step.get("repeatable", {"max": 1})["max"] or 10**9)
        assert all(counts[label, earlier] for earlier in step["after"])
        assert not counts[label, step.get("when", {}).get("not_ran")]
        assert all(low <= value <= high for value, (low, high) in zip(values, step["draws"], strict=True))
        counts[label, name] += 1


def essence(run):
    return {key: run[key] for key in ("trail_count", "executions", "checks", "coverage", "failures")}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("mode", ["--min-length=15", "--repeat-heavy", "--explore", "--exhaustive"])
def test_every_trail_is_legal(runabout, seed, mode):
    steps = random_steps(seed)
    instances = [] if mode == "--exhaustive" else ["--interleave=journey,journey"]
    trails = (
        runabout(*runabout.scripted(steps), mode, *instances, "--max-executions=1500", "--verbose")
        .expect(0)
        .run["trails"]
    )
    assert trails
    for trail in trails:
        assert_legal(trail, steps)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_artifact_replays_to_the_same_draws(runabout, seed):
    arguments = runabout.scripted(random_steps(seed))
    for trail in runabout(*arguments, "--shuffles=3", "--min-length=5", "--verbose").run["trails"]:
        artifact = json.dumps({"seed": trail["seed"], "steps": [step[:3] for step in trail["steps"]]})
        assert runabout(*arguments, "--trail", artifact, "--verbose").run["trails"][0]["steps"] == trail["steps"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_shrunk_trail_fails_the_same_way_and_is_no_longer(runabout, notes, seed):
    arguments = runabout.scripted(*with_bug(random_steps(seed))) + notes
    found = runabout(*arguments, "--shuffles=200", "--min-length=10").failure
    again = runabout("replay", "@" + found["file"], *arguments[1:]).failure
    assert (again["name"], again["artifact"]) == (found["name"], found["artifact"])
    assert len(found["artifact"]["steps"]) <= found["original_length"]


@pytest.mark.parametrize("seed", SEEDS)
def test_jobs_give_the_same_trails_and_the_same_failure(runabout, notes, seed):
    flags = ["--shuffles=60", "--min-length=10", "--verbose", *(["--keep-going"] if seed % 2 else [])]
    arguments = runabout.scripted(*with_bug(random_steps(seed))) + notes + flags
    one, three = (runabout(*arguments, f"--jobs={jobs}").expect(1).run for jobs in (1, 3))
    assert essence(one) == essence(three) and one["trails"] == three["trails"]


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_guided_search_repeats_for_a_seed(runabout, notes, jobs):
    steps, _ = with_bug(random_steps(1))
    arguments = runabout.scripted(steps) + notes + ["--explore", "--max-executions=800", "--verbose", f"--jobs={jobs}"]
    first, again, other = (runabout(*arguments, f"--seed={seed}").expect(0).run["trails"] for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    "seed, mode", [(0, "--shuffles=40"), (1, "--randomize=7"), (2, "--exhaustive"), (3, "--shuffles=1")]
)
def test_shards_run_by_gnu_parallel_add_up_to_the_plain_run(runabout, seed, mode):
    arguments = [*runabout.scripted(random_steps(seed)), mode]
    whole = runabout(*arguments).expect(0).run
    words = " ".join(map(str, arguments))
    runabout.shell(
        f"parallel --will-cite runabout {words} --shard {{}}/3 --json shard-{{}}.json ::: 1 2 3", env={"HOME": "."}
    ).expect(0)
    merged = runabout("report", "shard-1.json", "shard-2.json", "shard-3.json", "--json=report.json").expect(0).run
    for run in (whole, merged):
        coverage = run.pop("coverage")
        run["coverage"] = {key: sorted(coverage[key]) for key in ("steps", "unseen_pairs")}, coverage[
            "distinct_orderings"
        ]
    assert essence(merged) == essence(whole)
    runabout("report", "shard-1.json", "shard-3.json").expect(2)


def test_an_exhaustive_rank_can_pass_64_bits(runabout):
    """Each step comes after the next one, so the only valid order is the last of all 25!."""
    steps = [{"name": str(n), "after": [str(n + 1)] if n < 24 else []} for n in range(25)]
    trails = runabout(*runabout.scripted(steps), "--exhaustive=1", "--verbose").expect(0).run["trails"]
    assert [trail["seed"] for trail in trails] == [zlib.crc32(f"journey#{math.factorial(25) - 1}".encode())]


def test_each_job_has_its_own_app(web):
    assert web("actors", "--jobs=3", "--shuffles=8").expect(0).run["trail_count"] == 9


@pytest.mark.parametrize(
    "flags, fragment",
    [
        (["--base-url", "http://127.0.0.1:1"], "use --app with {port}"),
        (["--app", WEB_APP, "--base-url", "http://127.0.0.1:1"], "--base-url has a fixed port"),
        (["--app", WEB_APP.replace("{db}", "test.db")], "put {db} in --app"),
    ],
)
def test_jobs_never_share(web, flags, fragment):
    assert fragment in web("actors", "--jobs=2", *flags).expect(2).err


def test_guided_search_watches_every_engine(runabout, database):
    """By statuses alone the two steps look alike, and would be played about equally."""
    database.sql("CREATE TABLE visits (n int)")
    steps = [
        {"name": "write", "repeatable": {}, "sql": ["INSERT INTO notes (body) VALUES ('x')"]},
        {"name": "visit", "repeatable": {}, "sql": ["INSERT INTO visits VALUES (1)"]},
    ]
    arguments = runabout.scripted(steps, {"no note is empty": "SELECT id FROM notes WHERE body = ''"})
    with database.unchanged():
        done = runabout(*arguments, "--db", database.url, "--explore", "--max-executions=200").expect(0)
    runs = {name: executions for name, executions, _ in done.run["coverage"]["steps"]}
    assert runs["write"] > 4 * runs["visit"] > 0
