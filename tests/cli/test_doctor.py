"""`runabout doctor` says what to change, and leaves the data as it found it."""

import re
from urllib.parse import quote

from databases import PASSWORD, SERVERS, WRITE, on, running_app, sh, sql, tree
from harness import PLUGINS, wait_for

STARTER = PLUGINS / "starter.so"


def verdicts(done):
    return {subject: verdict for verdict, subject in re.findall(r"^(ok|warning|problem) +(\w+)", done.out, re.M)}


def test_a_sound_set_up_passes_and_what_the_app_wrote_is_undone(runabout, database, puppet):
    uploads = runabout.folder / "uploads"
    uploads.mkdir()
    (uploads / "kept").write_text("as found")
    before = tree(uploads)
    puppet.learn({"start": sql(WRITE) + sh("touch uploads/started")})
    with database.unchanged():
        done = runabout("doctor", STARTER, *puppet.app(), "--db", database.url, "--dir", uploads).expect(0)
    subjects = ["plugin", "settings", "data", "app", "database", "privileges", "reset", "journey"]
    assert verdicts(done) == dict.fromkeys(subjects, "ok")
    assert puppet.log("start") and tree(uploads) == before
    assert not (runabout.folder / "uploads.runabout").exists()
    assert PASSWORD not in done.out and quote(PASSWORD, safe="") not in done.out


@on("sqlite")
def test_it_never_empties_the_real_tables(runabout, database, puppet):
    puppet.learn({"start": sql(WRITE)})
    with database.unchanged():
        runabout("doctor", *puppet.app(), "--db", database.url, "--reset", "none").expect(0)
        runabout("doctor", "--db", database.url, "--truncate", "notes").expect(0)
        assert 'Did you mean "notes"' in runabout("doctor", "--db", database.url, "--truncate", "ntoes").expect(2).out


@on("postgres")
def test_without_the_right_to_copy_it_says_what_it_did_not_try(runabout, database):
    database.administer(f"ALTER ROLE {database.name} NOCREATEDB")
    with database.unchanged():
        done = runabout("doctor", "--db", database.url).expect(0)
    assert verdicts(done)["reset"] == "warning" and "was not restored" in done.out


@on(*SERVERS)
def test_a_missing_privilege_is_named(runabout, database):
    if database.engine == "postgres":
        database.sql("REVOKE DELETE ON notes FROM CURRENT_USER")
    else:
        database.administer(f"REVOKE DELETE ON `{database.name}%`.* FROM {database.name}")
    done = runabout("doctor", "--db", database.url).expect(3)
    assert verdicts(done)["privileges"] == "problem" and "the table notes" in done.out


def test_it_goes_on_past_problems_and_exits_as_the_first_would(runabout):
    done = runabout("doctor", "absent.so", "--app", "echo no luck on {port}; false").expect(2)
    assert verdicts(done) == {"plugin": "problem", "settings": "ok", "app": "problem", "reset": "warning"}
    assert "no luck on" in done.out and "2 problems" in done.err


def test_a_running_app_is_checked_and_a_missing_database_is_not_made(runabout):
    with running_app(runabout.folder, "gossip.py", "app.db") as url:
        assert verdicts(runabout("doctor", "--base-url", url, "--db", "sqlite:app.db").expect(0))["app"] == "ok"
    done = runabout("doctor", "--base-url", url, "--ready-timeout", "50ms", "--db", "sqlite:absent.db").expect(3)
    assert verdicts(done)["app"] == verdicts(done)["database"] == "problem" and "Start it" in done.out
    assert not list(runabout.folder.glob("absent*"))


@on("sqlite")
def test_it_keeps_the_snapshot_of_a_killed_run(runabout, database):
    killed = runabout.scripted([{"name": "write", "sql": [WRITE]}])
    with database.unchanged():
        process = runabout.start(*killed, "--db", database.url, "--after-reset", "touch waiting; sleep 100")
        wait_for((runabout.folder / "waiting").exists)
        process.kill()
        runabout.finish(process)
        assert "runabout restore" in runabout("doctor", "--db", database.url).expect(3).out
        assert "Restored" in runabout("restore", "--db", database.url).expect(0).out


@on("postgres")
def test_a_start_that_cannot_be_undone_keeps_the_snapshot_unless_it_is_on_a_copy(runabout, database, puppet):
    puppet.learn({"start": sql("ALTER TABLE notes ALTER body TYPE text")})
    with database.unchanged():
        runabout("doctor", *puppet.app(), "--db", database.url).expect(0)
    done = runabout("doctor", *puppet.app_in_place(database), "--db", database.url).expect(3)
    assert verdicts(done)["data"] == "problem"
    database.sql("ALTER TABLE notes ALTER body TYPE varchar(40)")
    assert "Restored" in runabout("restore", "--db", database.url).expect(0).out


def test_a_directory_that_is_not_there_gets_a_warning_and_is_not_made(runabout):
    assert verdicts(runabout("doctor", "--dir", "uplaods").expect(0))["directory"] == "warning"
    assert not list(runabout.folder.iterdir())


def test_a_journeys_own_settings_are_checked(runabout):
    (runabout.folder / "runabout.toml").write_text('[journeys.shopping]\nreset = "truncate"\n')
    assert "problem" in runabout("doctor", STARTER).expect(2).out.partition('settings of "shopping"')[2]
