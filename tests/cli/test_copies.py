"""The user's data is only read, unless it is plainly for tests."""

import os

import pytest
from databases import ENGINES, READ, SERVERS, WRITE, on, processes_in, sh, sql


def test_what_someone_else_writes_to_the_original_meanwhile_is_kept(runabout, puppet, make_database):
    for engine in ENGINES:
        database = make_database(engine, "shop")
        journey = puppet.journey({"write": sql(WRITE, READ) + [["await", engine]]})
        process = runabout.start(*journey, *puppet.app(), "--db", database.url, "--shuffles", 1)
        puppet.await_waiting()
        database.sql("INSERT INTO notes (body) VALUES ('a colleague')")
        (runabout.folder / engine).touch()
        runabout.finish(process).expect(0)
        (runabout.folder / "waiting").unlink()
        assert database.sql(READ) == [[1, "found"], [2, "a colleague"]]
    assert puppet.results("write") == [[[], [[1, "found"], [2, "written"]], None]] * 6


@on("postgres")
def test_a_change_that_cannot_be_undone_gets_a_new_copy(runabout, puppet, database):
    journey = puppet.journey({"start": sql("DELETE FROM notes"), "wreck": sql(WRITE, READ, "DROP TABLE notes")})
    with database.unchanged():
        runabout(*journey, *puppet.app(), "--db", database.url, "--shuffles", 2).expect(0)
    assert puppet.results("wreck") == [[[], [[2, "written"]], []]] * 3


@pytest.mark.parametrize("engine", ENGINES)
def test_a_database_with_rows_is_reset_in_place_only_by_consent(runabout, puppet, make_database, engine):
    database = make_database(engine, "latest")
    command = [*puppet.journey({"write": sql(WRITE)}), *puppet.app_in_place(database), "--db", database.url]
    with database.unchanged():
        error = runabout(*command).expect(2).error
        assert error["code"] == "not_test_data" and "{db}" in error["message"] and "--in-place" in error["message"]
        assert not (runabout.folder / "puppet.log").exists()
        runabout(*command, "--in-place", "--shuffles", 1).expect(0)
    database.sql("DELETE FROM notes")
    runabout(*command, "--shuffles", 1).expect(0)


@pytest.mark.parametrize("engine", SERVERS)
def test_the_refusal_says_that_the_server_allowed_no_copy(runabout, puppet, make_database, engine):
    database = make_database(engine, "shop")
    limits = {
        "postgres": ["ALTER ROLE {0} NOCREATEDB"],
        "mysql": ["REVOKE ALL ON `{0}%`.* FROM {0}", "GRANT ALL ON {0}.* TO {0}"],
    }
    for statement in limits[engine]:
        database.administer(statement.format(database.name))
    command = [*puppet.journey({"write": sql(WRITE)}), *puppet.app(), "--db", database.url, "--shuffles", 1]
    with database.unchanged():
        assert "denied" in runabout(*command).expect(2).error["message"]
        assert "working in place" in runabout(*command, "--in-place").expect(0).err


@on("sqlite")
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_copy_has_the_originals_owner_and_modes(runabout, puppet, database, tmp_path):
    files = tmp_path / "files"
    files.mkdir(0o750)
    (files / "found").touch(0o640)
    for path in files, files / "found", database.folder, database.location:
        os.chown(path, 1234, 5678)
    os.chmod(database.location, 0o660)
    journey = puppet.journey({"look": sh("""stat -c '%u:%g %a' . found "$FILE" """)})
    _, app = puppet.app("{port} '' {dir}")
    stores = ["--db", database.url, "--dir", files, "--allow-unchanged"]
    runabout(*journey, "--app", "FILE={db} " + app, *stores, "--shuffles", 0).expect(0)
    assert puppet.results("look") == [["1234:5678 750\n1234:5678 640\n1234:5678 660\n"]]


def test_a_worker_that_left_the_apps_session_ends_with_the_run(runabout, puppet):
    journey = puppet.journey({"start": sh("setsid --fork sleep 100 >worker.log 2>&1"), "idle": []})
    runabout(*journey, *puppet.app("{port}"), "--reset=none", "--shuffles", 0).expect(0)
    assert not processes_in(runabout.folder)


def test_links_in_a_copy_lead_into_the_copy_or_where_they_led(runabout, puppet, tmp_path):
    files = tmp_path / "files"
    (files / "v1").mkdir(parents=True)
    (files / "current").symlink_to(files / "v1")
    (files / "shared").symlink_to("../outside")
    (tmp_path / "outside").write_text("outside")
    journey = puppet.journey({"write": sh("touch current/upload; ls v1; cat shared")})
    runabout(*journey, *puppet.app("{port} '' {dir}"), "--dir", files, "--shuffles", 0).expect(0)
    assert puppet.results("write") == [["upload\noutside"]] and not any((files / "v1").iterdir())
