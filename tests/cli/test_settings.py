"""Flags, the environment, runabout.toml and trail files, clean and otherwise."""

import json
import resource

import pytest
from harness import SANITIZED, SCRIPTED, TEST_PLUGINS

STEPS = [{"name": "café", "draws": [[0, 99]]}, {"name": "b"}, {"name": "c"}]
TRAIL = '{"seed": 5, "steps": [[null, "café", 1, [7]]]}'


@pytest.fixture
def run(runabout):
    arguments = runabout.scripted(STEPS)

    def with_config(*flags, toml=None, **options):
        if toml is not None:
            (runabout.folder / "runabout.toml").write_bytes(toml if isinstance(toml, bytes) else toml.encode())
        return runabout(*arguments, "--verbose", *flags, **options)

    return with_config


def played(done):
    return [(trail["mode"], trail["seed"]) for trail in done.expect(0).run["trails"]]


def test_a_flag_beats_the_environment_which_beats_the_file(run):
    assert played(run(toml="seed = 1")) == [("shuffled", 1)]
    assert played(run(env={"RUNABOUT_SEED": "2"})) == [("shuffled", 2)]
    assert played(run("--seed", "-3", env={"RUNABOUT_SEED": "2"})) == [("shuffled", -3)]


def test_one_mode_runs_and_the_losers_are_named(run):
    done = run("--shuffles=50", env={"RUNABOUT_SEED": "2"})
    assert played(done) == [("shuffled", 2)] and "--shuffles is ignored" in done.err
    done = run(env={"RUNABOUT_SEED": "2", "RUNABOUT_TRAIL": TRAIL}, toml="exhaustive = true")
    assert (
        played(done) == [("replayed", 5)]
        and "RUNABOUT_SEED is ignored" in done.err
        and "exhaustive is ignored" in done.err
    )
    assert len(played(run("--exhaustive", "--explore", "--seed=1"))) == 6


@pytest.mark.parametrize("value, is_on", [("", False), ("0", False), ("1", True), ("false", True)])
def test_switches_in_the_environment(run, value, is_on):
    assert ("Coverage" in run(env={"RUNABOUT_COVERAGE": value}).out) == is_on
    assert (played(run(env={"RUNABOUT_RANDOMIZE": value})) != played(run())) == is_on


def test_the_printed_base_repeats_a_random_run(run):
    first = run("--randomize")
    base = first.run["search_seed"]
    assert str(base) in first.out and played(run(f"--randomize={base}")) == played(first) != played(run("--randomize"))


def test_budgets(run):
    assert run("--max-executions=100").expect(0).run["executions"] == 100
    assert run("--max-executions=100", "--shuffles=2").expect(0).run["executions"] == 9
    assert run("--explore").expect(0).run["executions"] == 5000
    assert run("--time-limit=1ms").run["executions"] > 0


def test_the_file_names_the_plugin_and_resolves_paths_from_its_folder(runabout, notes):
    runabout.scripted(STEPS)
    (runabout.folder / "my conf").mkdir()
    (runabout.folder / "my conf/plugin.so").symlink_to(SCRIPTED)
    (runabout.folder / "my conf/r.toml").write_text(
        'plugin = "plugin.so"\nshuffles = 9\njunit = "out/j.xml"\n[db]\nmain = "sqlite:../test.db"\n'
        '[param]\nscript = "${NAME}.json"\n[journeys.journey]\nshuffles = 2\n'
    )
    assert runabout("run", "--config", "my conf/r.toml", env={"NAME": "script"}).expect(0).run["trail_count"] == 3
    assert (runabout.folder / "my conf/out/j.xml").exists()


def test_a_repeatable_flag_takes_one_value_as_it_is(runabout):
    done = runabout("run", "--param", "total=[a,b]", TEST_PLUGINS / "journeys.so", "--journey", "checks")
    assert '"[a,b]"' in done.failure["message"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("é", "e\u0301"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n\t" + text + "\n\n",
    ],
)
def test_files_as_people_save_them(run, runabout, save):
    (runabout.folder / "the tràil.json").write_text(save(json.dumps(json.loads(TRAIL), indent=4, ensure_ascii=False)))
    done = run(toml=save('# é\ntrail = "@the tràil.json" # why\nshrink_budget = 5\n'))
    assert done.expect(0).run["trails"][0]["steps"] == [[None, "café", 1, [7]]]


@pytest.mark.parametrize(
    "toml, fragment",
    [
        ("\nshufles = 3", 'runabout.toml:2: unknown key "shufles". Did you mean "shuffles"?'),
        ('shuffles = "many"', "runabout.toml:1: shuffles must be a whole number"),
        ("shuffles = -1", "runabout.toml:1: shuffles must be a whole number of 0 or more"),
        ("explore = 1", "must be true or false"),
        ('step-timeout = "soon"', "runabout.toml:1: step-timeout must be a time"),
        ('app = "unclosed', "runabout.toml:1:"),
        ('db = "${NO_SUCH_VARIABLE}"', "needs the environment variable NO_SUCH_VARIABLE"),
        ("[journeys.jorney]\nshuffles = 1", 'Did you mean "journey"?'),
        ('[journeys.journey]\njson = "x"', "cannot be set for one journey"),
        ("a = " + "[" * 100_000, "runabout.toml:1:"),
        ("shuffles = 1".encode("utf-16"), "runabout.toml:1:"),
    ],
    ids=range(11),
)
def test_a_wrong_file_is_refused_with_the_place_and_the_cause(run, toml, fragment):
    done = run(toml=toml).expect(2)
    assert fragment in done.err and done.report["status"] == "error"


@pytest.mark.parametrize(
    "flags, fragment",
    [
        (["--shufles", "3"], 'Did you mean "--shuffles"?'),
        (["--journey", "jorney"], 'Did you mean "journey"?'),
        (["--shuffles", "1e3"], "whole number"),
        (["--seed", str(2**63)], "fits in 64 bits"),
        (["--exhaustive", "100"], "--exhaustive=LIMIT"),
        (["--shard", "0/2"], "I from 1 to N"),
        (["--reset", "snapshott"], 'Did you mean "snapshot"?'),
        (["--param", "novalue"], "KEY=VALUE"),
        (["--base-url", "localhost:80"], "must look like http://"),
        (["--trail", "trail.json"], "write @trail.json"),
    ],
)
def test_a_wrong_flag_is_refused_and_the_report_still_written(run, flags, fragment):
    done = run(*flags).expect(2)
    assert fragment in done.err and done.report["status"] == "error"


def within_limits():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize(
    "text, fragment",
    [
        ('{"seed": 1,\n "steps": [}', "line 2"),
        ('{"format": 2, "novel": 1}', "newer than this runabout"),
        ('{"seed": 1.5, "steps": []}', "/seed must be a whole number"),
        ('{"seed": 9223372036854775808, "steps": []}', "fits in 64 bits"),
        ('{"seed": 1, "steps": [[null, 5, 1]]}', "the step in /steps/0 must be text"),
        ('{"seed": 1, "steps": [[null, "b", 1, ["7"]]]}', "each value in /steps/0"),
        ('{"seed": 1, "step": "b", "stesp": []}', 'unknown key "stesp"'),
        ("[" * 1_000_000, "nested more than 256 levels"),
        (" " * (33 << 20), "limit of 32 MiB"),
    ],
    ids=range(9),
)
def test_a_wrong_trail_file_is_refused_quickly(run, runabout, text, fragment):
    (runabout.folder / "trail.json").write_text(text)
    done = run("--trail=@trail.json", preexec_fn=None if SANITIZED else within_limits).expect(2)
    assert fragment in done.err and "trail.json" in done.err


def test_list_shows_the_constraints(runabout):
    steps = [
        {"name": "a"},
        {"name": "b", "after": ["a"], "weight": 3, "repeatable": {"min": 0, "max": 4}, "when": {"ran": "a"}},
    ]
    out = runabout("list", *runabout.scripted(steps, {"always": "SELECT 1"})[1:]).expect(0).out
    assert "b  0 to 4 times; after a; has a condition; weight 3" in out and "always" in out


def test_a_budget_never_cuts_a_saved_trail(runabout):
    arguments = runabout.scripted([{"name": "a"}, {"name": "b", "fault": "fail"}])
    runabout(*arguments, "--max-executions=1", '--trail={"seed":1,"steps":[[null,"a",1],[null,"b",1]]}').expect(1)
    assert "no trail was completed" in runabout(*arguments, "--max-executions=1").expect(2).err


def test_empty_trails_spend_the_budget(runabout):
    done = runabout(*runabout.scripted([{"name": "a", "optional": True}]), "--max-executions=50").expect(0)
    assert done.run["trail_count"] == 50


def test_no_viable_order_is_an_error_under_a_budget_and_over_shards(runabout):
    arguments = [*runabout.scripted([{"name": "a"}, {"name": "b", "when": {"ran": "b"}}]), "--exhaustive"]
    assert runabout(*arguments, "--time-limit=1h").expect(2).error["code"] == "not_viable"
    for shard in (1, 2):
        runabout(*arguments, f"--shard={shard}/2", "--json", f"{shard}.json")
    runabout("report", "1.json", "2.json").expect(2)


def test_a_flag_seeds_guided_search_rather_than_the_environment(run):
    done = run("--explore", "--max-executions=9", "--randomize=7", env={"RUNABOUT_SEED": "5"})
    assert done.run["search_seed"] == 7 and "RUNABOUT_SEED is ignored" in done.err


def test_a_report_never_overwrites_a_database(run, notes, runabout):
    assert "would overwrite" in run(*notes, "--junit=test.db").expect(2).err
    assert (runabout.folder / "test.db").read_bytes().startswith(b"SQLite")
