"""Each kind of reset, on each engine."""

import json
from urllib.parse import quote

import pytest
from apps.serving import SESSION
from databases import ENGINES, NO_WAIT, PASSWORD, READ, SERVERS, WRITE, app_command, on, running_app, sh, sql, world
from harness import wait_for

SHOP = [
    "CREATE TABLE people (id $ID, name varchar(40), favourite bigint)",
    """CREATE TABLE orders (id $ID, person bigint, price decimal(30, 10), receipt $BLOB,
       twice bigint GENERATED ALWAYS AS (price * 2) STORED,
       FOREIGN KEY (person) REFERENCES people (id) ON DELETE CASCADE)""",
    """CREATE TABLE "a ""log"" :" ("select" varchar(40))""",
    "CREATE VIEW spending AS SELECT person, count(*) AS n FROM orders GROUP BY person",
    "INSERT INTO people (name) VALUES ('ana'), ('ben'), ('gone')",
    "DELETE FROM people WHERE name = 'gone'",
    "INSERT INTO orders (person, price, receipt) VALUES (1, 1234567.0123456789, 'abc'), (2, NULL, '')",
    "UPDATE people SET favourite = 1 WHERE id = 1",
    """INSERT INTO "a ""log"" :" VALUES ('twice'), (NULL), ('twice')""",
]
LOG_IT = """INSERT INTO "a ""log"" :" VALUES ('ordered')"""
CYCLE = "ALTER TABLE people ADD FOREIGN KEY (favourite) REFERENCES orders (id)"
EXTRAS = {
    "sqlite": [f"CREATE TRIGGER noted AFTER INSERT ON orders BEGIN {LOG_IT}; END", "CREATE TABLE days (day, mood)"],
    "postgres": [
        CYCLE,
        f"CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN {LOG_IT}; RETURN NULL; END$$",
        "CREATE TRIGGER noted AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION note()",
        "CREATE TYPE mood AS ENUM ('good', 'bad')",
        "CREATE TABLE days (day int, mood mood) PARTITION BY RANGE (day)",
        "CREATE SCHEMA archive CREATE TABLE days (day int, mood public.mood)",
        "ALTER TABLE days ATTACH PARTITION archive.days DEFAULT",
    ],
    "mysql": [
        CYCLE,
        f"CREATE TRIGGER noted AFTER INSERT ON orders FOR EACH ROW {LOG_IT}",
        "CREATE TABLE days (day int, mood enum('good', 'bad')) PARTITION BY HASH (day) PARTITIONS 2",
    ],
}
TABLES = ["people", "orders", '"a ""log"" :"', "spending", "days"]


def one_step(runabout, *statements, fault=None, invariants=None):
    """A journey that writes through the runner's own connection."""
    return runabout.scripted([{"name": "write", "sql": statements, "fault": fault}], invariants)


def test_a_snapshot_brings_back_rows_and_counters_under_the_live_app(runabout, puppet, database, location):
    database.allow_triggers()
    database.sql(*SHOP, *EXTRAS[database.engine], "INSERT INTO days VALUES (1, 'good')")
    look = sql(*(f"SELECT * FROM {table}" for table in TABLES))
    shop = sql(
        "INSERT INTO people (name) VALUES ('cy')",
        "INSERT INTO orders (person, price) SELECT max(id), 1 FROM people",
        "DELETE FROM people WHERE name = 'ben'",
        "UPDATE days SET day = 2, mood = 'bad'",
        "SELECT max(person), max(id) FROM orders",
    )
    with database.unchanged():
        journey = puppet.journey({"start": look, "look": look, "shop": shop})
        runabout(*journey, *puppet.app("{port} " + location), "--db", database.url, "--shuffles", 3).expect(0)
    assert puppet.results("look") == puppet.results("start") * 4
    assert [results[-1] for results in puppet.results("shop")] == [[[4, 3]]] * 4


@pytest.mark.parametrize("fault", ["fail", "crash"])
def test_the_data_is_back_after_a_failure(runabout, database, fault):
    with database.unchanged():
        journey = one_step(runabout, WRITE, fault=fault, invariants={"clean": "SELECT 1 FROM notes WHERE id > 2"})
        failure = runabout(*journey, "--db", database.url).failure
    assert (failure["name"], failure["reproduction"]) == ("write", None)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_query_that_never_ends_does_not_block_the_reset(runabout, database, jobs):
    digits = " UNION ".join(f"SELECT {digit} AS n" for digit in range(10))
    tables = ", ".join(f"({digits}) t{at}" for at in range(12))
    endless = f"SELECT sum(id + t0.n + t11.n) FROM notes, {tables}"
    with database.unchanged():
        arguments = ["--db", database.url, "--step-timeout", "500ms", "--no-shrink", "--jobs", jobs]
        done = runabout(*one_step(runabout, WRITE, endless), *arguments)
    assert done.failure["kind"] == "timeout" and done.run["error"] is None


@pytest.mark.parametrize("reset", ["snapshot", "rollback"])
def test_a_failure_shows_the_rows_that_its_step_changed(runabout, database, reset):
    database.sql("CREATE TABLE many (n integer)", "INSERT INTO notes (body) VALUES ('doomed')")
    changes = [
        "INSERT INTO notes (body) VALUES ('new')",
        "UPDATE notes SET body = 'edited' WHERE id = 1",
        "DELETE FROM notes WHERE id = 2",
        "INSERT INTO many VALUES " + ", ".join(["(7)"] * 300),
    ]
    steps = [
        {"name": "earlier", "sql": [WRITE]},
        {"name": "last", "after": ["earlier"], "sql": changes, "fault": "fail"},
    ]
    with database.unchanged():
        done = runabout(*runabout.scripted(steps), "--db", database.url, "--reset", reset)
    many, notes = done.failure["changes"]
    shown = {json.dumps([row["before"][1:], row["after"][1:]]) for row in notes["rows"]}
    assert shown == {'[["found"], ["edited"]]', '[["doomed"], []]', '[[], ["new"]]'}
    assert many["omitted"] > 200 and len(many["rows"]) + many["omitted"] == 300
    assert "edited" in done.out and "doomed" in done.out


@pytest.mark.parametrize(
    "database, obstacle",
    [
        ("postgres", "CREATE MATERIALIZED VIEW awkward AS SELECT 1"),
        ("mysql", "CREATE TABLE awkward (n int) /*M! WITH SYSTEM VERSIONING */"),
    ],
    indirect=["database"],
)
def test_what_no_trail_changes_is_no_obstacle(runabout, database, obstacle):
    database.sql(obstacle)
    with database.unchanged():
        runabout(*one_step(runabout, WRITE), "--db", database.url).expect(0)
        runabout(*one_step(runabout, WRITE), "--db", "main=" + database.url, "--truncate", "main=notes").expect(0)


ADDITIONS = ["CREATE TABLE extra (n integer)", "ALTER TABLE notes ADD n integer", "CREATE INDEX i ON notes (body)"]


def test_an_app_that_added_to_the_schema_starts_anew_for_the_next_trail(runabout, puppet, database, location):
    with database.unchanged():
        journey = puppet.journey({"write": sql(WRITE, READ), "migrate": sql(*ADDITIONS, "UPDATE notes SET body = 'x'")})
        runabout(*journey, *puppet.app("{port} " + location), "--db", database.url, "--shuffles", 2).expect(0)
    assert puppet.results("write") == [[[], [[1, "found"], [2, "written"]]]] * 3
    assert len({entry["pid"] for entry in puppet.log("write")}) == 3


@on("sqlite", "mysql")
@pytest.mark.parametrize("change", ["DROP TABLE notes", "ALTER TABLE notes RENAME COLUMN body TO words"])
def test_a_step_that_destroys_part_of_the_schema_is_undone(runabout, database, change):
    with database.unchanged():
        runabout(*one_step(runabout, WRITE, change), "--db", database.url, "--shuffles", 2).expect(0)


@on("postgres")
@pytest.mark.parametrize(
    "change, remedy",
    [
        ("ALTER TABLE notes DROP body", "ALTER TABLE notes ADD body varchar(40)"),
        ("ALTER TABLE notes RENAME TO jottings", "ALTER TABLE jottings RENAME TO notes"),
        ("DROP TABLE notes", "CREATE TABLE notes (id $ID, body varchar(40))"),
    ],
)
def test_what_postgres_cannot_undo_keeps_its_snapshot_and_the_advice_works(runabout, database, change, remedy):
    with database.unchanged():
        done = runabout(*one_step(runabout, WRITE, ADDITIONS[0], change), "--db", database.url)
        assert done.expect(3).error["code"] == "schema_changed"
        assert done.err.count("(its saved rows are in runabout_found.t0)") == 1 and "runabout restore" in done.err
        assert database.sql("SELECT * FROM runabout_found.t0") == [[1, "found"]]
        runabout("restore", "--db", database.url).expect(3)
        database.sql(remedy)
        runabout("restore", "--db", database.url).expect(0)


def test_set_up_and_migrations_are_in_the_baseline_and_undone_at_the_end(runabout, puppet, database, location):
    puppet.learn({"start": sql(ADDITIONS[0], WRITE), "write": sql(WRITE, "SELECT count(*), sum(n) FROM notes")})
    set_up = f"{ADDITIONS[1]}; UPDATE notes SET n = 10"
    with database.unchanged():
        app = puppet.app("{port} " + location)
        runabout(*world("set up", sql=set_up), *app, "--db", database.url, "--shuffles", 2).expect(0)
    assert [[int(cell) for cell in results[1][0]] for results in puppet.results("write")] == [[3, 20]] * 3


def test_a_set_up_that_fails_is_undone(runabout, database):
    with database.unchanged():
        runabout(*world("set up", sql=f"{WRITE}; COMMIT; nonsense"), "--db", database.url).expect(2)


@on("postgres")
def test_rows_that_an_app_destroys_as_it_starts_are_not_lost(runabout, puppet, database):
    journey = puppet.journey({"start": sql("ALTER TABLE notes DROP body"), "look": sql(READ)})
    done = runabout(*journey, *puppet.app_in_place(database), "--db", database.url, NO_WAIT).expect(3)
    assert done.error["code"] == "restore_failed" and "restore --discard" in done.err
    assert database.sql("SELECT body FROM runabout_found.t0") == [["found"]]


def test_truncate_empties_only_the_named_tables(runabout, puppet, database):
    database.sql("CREATE TABLE kept (n integer)")
    write = sql(WRITE, "INSERT INTO kept VALUES (1)", READ, "SELECT count(*) FROM kept")
    arguments = [*puppet.journey({"write": write}), *puppet.app(), "--db", database.url, "--shuffles", 1]
    with database.unchanged():
        runabout(*arguments, "--truncate", "notes").expect(0)
        assert 'Did you mean "notes"' in runabout(*arguments, "--truncate", "note").expect(2).err
    assert [results[2:] for results in puppet.results("write")] == [[[[1, "written"]], [[n]]] for n in (1, 2)]


def test_rollback_undoes_each_trail(runabout, database):
    journey = one_step(runabout, WRITE, invariants={"one at most": "SELECT count(*) FROM notes HAVING count(*) <> 2"})
    with database.unchanged():
        runabout(*journey, "--db", database.url, "--reset", "rollback").expect(0)
        runabout(*world("commit in teardown"), "--db", database.url, "--reset", "rollback").expect(0)


@pytest.mark.parametrize(
    "database, ending", [*((engine, "COMMIT") for engine in ENGINES), ("mysql", ADDITIONS[0])], indirect=["database"]
)
def test_a_step_that_ends_the_rollbacks_transaction_fails_unshrunk(runabout, database, ending):
    steps = [{"name": "write", "sql": [WRITE]}, {"name": "end it", "sql": [ending]}]
    with database.unchanged():
        done = runabout(*runabout.scripted(steps), "--db", database.url, "--reset", "rollback")
    assert done.steps == ["write", "end it"] and done.failure["name"] == "end it"
    assert "--reset snapshot" in done.failure["message"]


@on("sqlite")
def test_rollback_is_refused_with_an_app(runabout, puppet, database):
    done = runabout(*puppet.journey({"write": []}), *puppet.app(), "--db", database.url, "--reset", "rollback")
    assert "would escape it" in done.expect(2).err


@on("sqlite")
def test_no_reset_keeps_what_was_written(runabout, database):
    runabout(*one_step(runabout, WRITE), "--db", database.url, "--reset", "none", "--shuffles", 1).expect(0)
    assert len(database.sql(READ)) == 3


def test_databases_of_mixed_engines_are_reset_together(runabout, make_database):
    sqlite, postgres, mysql = databases = [make_database(engine) for engine in ENGINES]
    with sqlite.unchanged(), postgres.unchanged(), mysql.unchanged():
        named = [f"--db={each.engine}={each.url}" for each in databases]
        runabout(*world("three databases"), *named, "--shuffles", 2).expect(0)


@on("sqlite")
@pytest.mark.parametrize("restart", [False, True])
def test_resets_commands_hooks_and_wrappers_compose_in_order(runabout, puppet, database, tmp_path, restart):
    (tmp_path / "files").mkdir()
    look = sql("SELECT count(*) FROM notes") + sh("ls")
    actions = {"set up": sql(WRITE) + sh("touch seed"), "write": sql(WRITE) + sh("touch upload")}
    puppet.learn(actions | {"enter": look, "first command": look})
    post = """--after-reset=curl -fsd '{"step": "%s command"}' 127.0.0.1:{port}"""
    commands = [post % "first", post % "second"]
    arguments = [*world("hooks"), *puppet.app("{port} {db} {dir}"), "--db", database.url, "--dir", "files", *commands]
    with database.unchanged():
        runabout(*arguments, "--shuffles", 1, *["--restart-app"] * restart).expect(0)
    trail = ["enter", "write", "tear down", "leave"]
    reset = ["first command", "second command", "first hook", "second hook"]
    between = ["start", *reset] if restart else []
    assert [entry["step"] for entry in puppet.log()] == ["start", "set up", *trail, *reset, *between, *trail, *reset]
    assert all(seen == [[[2]], "seed\n"] for seen in puppet.results("enter") + puppet.results("first command"))
    assert not any((tmp_path / "files").iterdir())


@on("postgres")
@pytest.mark.parametrize("flag", ["--after-reset", "--app"])
def test_a_failed_command_does_not_show_the_password(runabout, database, flag):
    command = ": {port}; echo connecting to {db}; exit 7"
    done = runabout(*one_step(runabout, WRITE), "--db", database.url, flag, command).expect(3)
    assert "exited with status 7" in done.err and f"connecting to postgres://{database.name}:" in done.err
    for spelling in (PASSWORD, quote(PASSWORD, safe="")):
        assert spelling not in done.out + done.err + json.dumps(done.report)


@on("sqlite")
def test_a_reset_that_fails_does_not_hide_the_trails_failure(runabout, database):
    with database.unchanged():
        done = runabout(*one_step(runabout, WRITE, fault="fail"), "--db", database.url, "--after-reset", "false")
    assert done.expect(3).run["failures"][0]["name"] == "write" and done.error["code"] == "command_failed"


def test_a_blocked_reset_says_who_blocks_it(runabout, puppet, database):
    journey = puppet.journey({"start": sql(f"SELECT {SESSION[database.engine]}"), "write": sql(WRITE, "BEGIN", WRITE)})
    with database.unchanged():
        done = runabout(*journey, *puppet.app(), "--db", database.url, "--lock-timeout", "500ms").expect(3)
    [started] = puppet.log("start")
    blocker = {"sqlite": "process {pid}", "postgres": "server process {0}", "mysql": "connection {0}"}[database.engine]
    assert done.error["code"] == "reset_blocked"
    assert "held by " + blocker.format(started["results"][0][0][0], pid=started["pid"]) in done.error["message"]


@on(*SERVERS)
def test_a_running_app_that_blocks_the_last_restore_leaves_it_to_the_user(runabout, puppet, database, tmp_path):
    journey = puppet.journey({"write": sql(WRITE, "BEGIN", WRITE)})
    with database.unchanged():
        with running_app(tmp_path, "puppet.py", database.location) as url:
            done = runabout(*journey, "--base-url", url, "--db", database.url, "--lock-timeout=500ms", NO_WAIT)
        assert "runabout restore" in done.expect(3).err
        runabout("restore", "--db", database.url).expect(0)


def test_jobs_work_on_copies_which_are_dropped(runabout, puppet, database, tmp_path):
    files = tmp_path / "files"
    files.mkdir()
    (files / "found").touch()
    journey = puppet.journey({"write": sql(WRITE, READ) + sh("mkdir upload; ls")})
    arguments = [*puppet.app("{port} {db:main} {dir:up}"), "--db", f"main={database.url}", "--dir", f"up={files}"]
    with database.unchanged():
        runabout(*journey, *arguments, "--jobs", 2, "--shuffles", 5).expect(0)
    assert puppet.results("write") == [[[], [[1, "found"], [2, "written"]], "found\nupload\n"]] * 6
    for store, original in ("database", database.location), ("directory", str(files)):
        assert len({entry[store] for entry in puppet.log("write")} - {original}) == 2
    assert list(tmp_path.glob("files*/*")) == [files / "found"]


@on("sqlite")
def test_what_a_running_app_writes_after_the_last_trail_is_undone(runabout, puppet, database, tmp_path):
    write = f"""sqlite3 -cmd '.timeout 5000' '{database.location}' "{WRITE}" && touch landed"""
    journey = puppet.journey({"write": sh(f"(sleep 0.5; {write}) >late.log 2>&1 &")})
    with database.unchanged(), running_app(tmp_path, "puppet.py") as url:
        runabout(*journey, "--base-url", url, "--db", database.url, "--shuffles", 0).expect(0)
        wait_for((tmp_path / "landed").exists)


@pytest.mark.parametrize("where", ["{db}", "new.db"])
def test_a_sqlite_file_may_be_made_by_a_step(runabout, puppet, where):
    journey = puppet.journey({"install": sh("""sqlite3 "$FILE" 'CREATE TABLE t (n)'""")})
    app = f"FILE={where} " + app_command("puppet.py", "{port}")
    runabout(*journey, "--app", app, "--db", "sqlite:new.db", "--shuffles", 2).expect(0)
    assert len(puppet.log("install")) == 3 and not list(runabout.folder.glob("new.db*"))


def test_a_sqlite_file_that_nothing_makes_is_an_error(runabout, puppet):
    done = runabout(*puppet.journey({"idle": []}), *puppet.app("{port}"), "--db", "sqlite:misspelt.db")
    assert "does not exist" in done.expect(3).error["message"]
