"""Guided search goes by what the steps do to the data. Seeds repeat, so each count here is exact."""

import sqlite3
from contextlib import closing

import pytest
import yaml

ANY = {"repeat": "0.."}
PROJECT = {"project": "SELECT id FROM projects ORDER BY id"}


@pytest.fixture
def explore(runabout):
    def explore(schema, steps, invariants, *flags):
        (runabout.folder / "test.db").unlink(missing_ok=True)
        with closing(sqlite3.connect(runabout.folder / "test.db")) as db:
            db.executescript("PRAGMA journal_mode = WAL;" + schema)
        journey = {"journey": "j", "steps": steps, "invariants": [{"name": sql, "sql": sql} for sql in invariants]}
        (runabout.folder / "j.yaml").write_text(yaml.safe_dump(journey, sort_keys=False))
        return runabout("run", "j.yaml", "--db=sqlite:test.db", "--explore", "--no-shrink", *flags)

    return explore


def played(done):
    return [entry[1] for trail in done.run["trails"] for entry in trail["steps"]]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_delete_is_aimed_at_the_few_rows_that_have_children(explore, seed):
    children = ["tasks", "files", "links", "stars", "pins"]
    schema = """CREATE TABLE projects (id INTEGER PRIMARY KEY);
        WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 2000)
        INSERT INTO projects SELECT i FROM n;"""
    schema += "".join(f"CREATE TABLE {child} (id INTEGER PRIMARY KEY, project);" for child in children)
    steps = {
        child: ANY | {"draw": PROJECT, "sql": f"INSERT INTO {child} (project) VALUES ($project.id)"}
        for child in children
    }
    deletes = [f"DELETE FROM {child} WHERE project = $project.id" for child in children[:-1]]
    steps["delete"] = ANY | {"draw": PROJECT, "sql": [*deletes, "DELETE FROM projects WHERE id = $project.id"]}
    orphans = [f"SELECT id FROM {child} WHERE project NOT IN (SELECT id FROM projects)" for child in children]
    done = explore(schema, steps, orphans, f"--seed={seed}", "--max-executions=150")
    assert "pins" in done.failure["name"]


def test_little_is_spent_on_steps_that_have_no_row(explore):
    schema = "CREATE TABLE projects (id INTEGER PRIMARY KEY); CREATE TABLE notes (id INTEGER PRIMARY KEY);"
    steps = {f"rename {n}": ANY | {"draw": PROJECT, "sql": "UPDATE projects SET id = $project.id"} for n in range(4)}
    steps["write"] = ANY | {"sql": "INSERT INTO notes DEFAULT VALUES"}
    steps["erase"] = ANY | {"sql": "DELETE FROM notes"}
    invariant = "SELECT id FROM notes WHERE id < 0"
    done = explore(schema, steps, [invariant], "--seed=1", "--max-executions=200", "--verbose")
    assert sum(name.startswith("rename") for name in played(done.expect(0))) < 200 / 6  # of shuffles, two thirds


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_step_that_mostly_writes_nothing_gets_other_values(explore, seed):
    schema = "CREATE TABLE dials (a, b, c, d, jammed); INSERT INTO dials VALUES (0, 0, 0, 0, 0);"
    steps = {dial: ANY | {"draw": {"to": "1..9"}, "sql": f"UPDATE dials SET {dial} = $to"} for dial in "abcd"}
    steps["shake"] = ANY | {"draw": {"x": "1..4", "y": "1..3"}, "sql": "UPDATE dials SET jammed = 1 WHERE $x * $y = 9"}
    invariant = "SELECT a, b, c, d FROM dials WHERE jammed"
    assert explore(schema, steps, [invariant], f"--seed={seed}", "--max-executions=250").failure["step"] == "shake"


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_cache_in_a_directory_is_seen_to_go_stale_early(runabout, explore, seed):
    (runabout.folder / "test_cache").mkdir()
    steps = {f"edit {n}": ANY | {"sql": f"INSERT INTO drafts VALUES ({n})"} for n in range(3)}
    steps["vote"] = ANY | {"sql": "UPDATE posts SET score = score + 1"}
    steps["view"] = ANY | {
        "do": [
            {"remember": {"score": "SELECT score FROM posts"}},
            {"command": "cd test_cache; [ -e page ] || echo $score > page; grep -qx $score page"},
        ]
    }
    schema = "CREATE TABLE drafts (n); CREATE TABLE posts (score); INSERT INTO posts VALUES (0);"
    flags = "--dir=test_cache", "--quiet-period=0", f"--seed={seed}", "--max-executions=30"
    assert explore(schema, steps, ["SELECT score FROM posts WHERE score < 0"], *flags).failure["step"] == "view"


def test_new_workers_go_on_as_the_old_one_would_have(runabout, notes):
    def trails(opening):
        steps = [{"name": "open", "sql": [opening]}]
        steps += [
            {"name": table, "after": ["open"], "repeatable": {}, "sql": [f"INSERT INTO {table} DEFAULT VALUES"]}
            for table in ("notes", "sessions", "totals")
        ]
        arguments = runabout.scripted(steps, {"sound": "SELECT id FROM notes WHERE id < 0"})
        return runabout(*arguments, *notes, "--explore", "--seed=1", "--max-executions=200", "--verbose").run["trails"]

    # A temporary table outlives a reset, so each trail that makes one costs its worker.
    in_one_worker = trails("SELECT 1")
    assert len(in_one_worker) > 3 and trails("CREATE TEMP TABLE scratch (n)") == in_one_worker


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_step_that_crashes_its_worker_is_steered_round(runabout, notes, jobs):
    steps = [{"name": f"s{n}", "repeatable": {}, "sql": ["INSERT INTO notes DEFAULT VALUES"]} for n in range(3)]
    steps.append({"name": "crash", "repeatable": {}, "fault": "crash"})
    flags = "--explore", "--seed=1", "--max-executions=200", "--keep-going", "--no-shrink", f"--jobs={jobs}"
    assert runabout(*runabout.scripted(steps), *notes, *flags).failure["occurrences"] < 20  # unlearned, 50


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_rows_that_no_invariant_reads_are_piled_up_past_a_threshold(explore, seed):
    schema = "CREATE TABLE photos (id INTEGER PRIMARY KEY); CREATE TABLE exports (size); CREATE TABLE likes (n);"
    steps = {
        "add": ANY | {"sql": "INSERT INTO photos DEFAULT VALUES"},
        "remove": ANY | {"sql": "DELETE FROM photos WHERE id = (SELECT max(id) FROM photos)"},
        "export": {"repeat": "0..3", "sql": "INSERT INTO exports SELECT count(*) FROM photos"},
        "like": ANY | {"sql": "INSERT INTO likes VALUES (1)"},
    }
    invariant = "SELECT size FROM exports WHERE size > 6"
    assert explore(schema, steps, [invariant], f"--seed={seed}", "--max-executions=100").failure["step"] == "export"


def many_steps(explore, seed):
    """Forty steps need the account, which one step deletes. Half of them need a project too."""
    schema = """CREATE TABLE accounts (id INTEGER PRIMARY KEY); INSERT INTO accounts VALUES (1);
        CREATE TABLE projects (id INTEGER PRIMARY KEY); CREATE TABLE items (id INTEGER PRIMARY KEY, kind);"""
    allowed = ANY | {"if": "SELECT 1 FROM accounts"}
    steps = {"found": allowed | {"sql": "INSERT INTO projects DEFAULT VALUES"}}
    for n in range(40):
        steps[f"add {n}"] = allowed | {"sql": f"INSERT INTO items (kind) VALUES ({n})"}
        if n % 2:
            steps[f"add {n}"]["draw"] = PROJECT
    steps["leave"] = allowed | {"sql": ["DELETE FROM items", "DELETE FROM accounts"]}
    invariant = "SELECT items.id FROM items, accounts, projects WHERE kind < 0"
    done = explore(schema, steps, [invariant], f"--seed={seed}", "--max-executions=1000", "--verbose").expect(0)
    return [[entry[1] for entry in trail["steps"]] for trail in done.run["trails"][2:]]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_row_that_many_steps_use_is_made_early(explore, seed):
    trails = many_steps(explore, seed)
    assert sum("found" in trail[:5] for trail in trails) > len(trails) / 4  # by chance, an eighth


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_trail_ends_soon_once_every_step_is_refused(explore, seed):
    in_vain = [len(trail) - trail.index("leave") - 1 for trail in many_steps(explore, seed) if "leave" in trail]
    assert 0 < max(in_vain) < 12
