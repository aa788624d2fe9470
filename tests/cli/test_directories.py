"""Directories that are reset with --dir."""

import shlex

import pytest
from databases import READ, WRITE, on, sh, sql, tree

LIST = "find . -printf '%p %y %m %l\\n' | sort; find . -type f | sort | xargs -r cat"


@pytest.fixture
def uploads(tmp_path):
    """Alone in its parent, so that anything left beside it shows."""
    folder = tmp_path / "site/up loads"
    (folder / "deep/empty").mkdir(parents=True)
    for name in ("edited", "deleted", "replaced", "deep/kept"):
        (folder / name).write_text(name)
    (folder / "link").symlink_to("edited")
    return folder


def play(runabout, puppet, folder, actions, *more, **faults):
    """In place, since that is where a wrong reset would do harm."""
    app = puppet.app(f"{{port}} '' {shlex.quote(str(folder))}")
    arguments = [*puppet.journey(actions, **faults), *app, "--dir", folder]
    return runabout(*arguments, "--shuffles", 2, *more)


@pytest.mark.parametrize("fault, code", [(None, 0), ("crash", 1)])
def test_every_kind_of_change_is_undone(runabout, puppet, uploads, fault, code):
    before = tree(uploads.parent)
    meddle = """cp -p edited stamp; printf EDITED > edited; touch -r stamp edited; rm deleted replaced
                mkdir -p replaced new/locked; touch new/locked/file; chmod 500 new/locked; chmod 600 deep/kept
                rmdir deep/empty; ln -sf deep link"""
    actions = {"start": sh(LIST), "look": sh(LIST), "meddle": sh(meddle)}
    play(runabout, puppet, uploads, actions, meddle=fault).expect(code)
    assert len(puppet.results("look")) >= 3
    assert all(seen == puppet.results("start")[0] for seen in puppet.results("look"))
    assert tree(uploads.parent) == before


@pytest.mark.parametrize(
    "escape",
    [
        "rm -r deep; ln -s {outside} deep",
        "ln -sf {outside}/precious edited",
        "ln -f {outside}/precious edited",
        "cd ..; rm -r 'up loads'; ln -s {outside} 'up loads'",
    ],
)
@pytest.mark.parametrize("fault", [None, "exit"])
def test_no_link_is_followed_out(runabout, puppet, uploads, tmp_path, escape, fault):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "precious").write_text("precious")
    (uploads / "way out").symlink_to(outside)
    before = tree(uploads.parent), tree(outside)
    actions = {"escape": sh(escape.format(outside=outside))}
    play(runabout, puppet, uploads, actions, "--shuffles", 0, escape=fault).expect(1 if fault else 0)
    assert (tree(uploads.parent), tree(outside)) == before


def test_a_directory_that_the_app_makes_is_removed(runabout, puppet, tmp_path):
    journey = puppet.journey({"start": sh("mkdir made"), "write": sh("mkdir made/once")})
    runabout(*journey, *puppet.app("{port}"), "--dir", "made", "--shuffles", 2).expect(0)
    assert not list(tmp_path.glob("made*"))


@on("sqlite")
@pytest.mark.parametrize("stores", ["{db} {dir}", "{db} FOLDER", "FOLDER/test.db {dir}", "{dir}/test.db {dir}"])
def test_a_sqlite_file_inside_is_left_to_its_own_reset(runabout, puppet, database, stores):
    app = puppet.app("{port} " + stores.replace("FOLDER", shlex.quote(str(database.folder))))
    journey = puppet.journey({"write": sql(WRITE, READ) + sh("mkdir once")})
    with database.unchanged():
        runabout(*journey, *app, "--db", database.url, "--dir", database.folder).expect(0)
    assert puppet.results("write") == [[[], [[1, "found"], [2, "written"]], ""]] * 11


def test_another_sqlite_file_inside_is_reset_under_the_apps_connection(runabout, puppet, make_database):
    database = make_database("sqlite")
    journey = puppet.journey({"write": sql(WRITE, READ)})
    with database.unchanged():
        runabout(*journey, *puppet.app("{port} {dir}/test.db"), "--dir", database.folder, "--shuffles", 2).expect(0)
    assert puppet.results("write") == [[[], [[1, "found"], [2, "written"]]]] * 3


def test_a_snapshot_that_disappears_does_not_take_the_files_with_it(runabout, puppet, uploads):
    before = tree(uploads)
    done = play(runabout, puppet, uploads, {"tidy up": sh("rm -r ../*.runabout")})
    assert "has disappeared" in done.expect(3).err
    assert tree(uploads) == before


@pytest.mark.parametrize("folder, role", [(".", "working"), ("..", "working"), ("link", "home")])
def test_the_home_and_working_directories_are_refused(runabout, tmp_path, folder, role):
    home, working = tmp_path / "home", tmp_path / "work/project"
    home.mkdir()
    working.mkdir(parents=True)
    (working / "link").symlink_to(home)
    done = runabout("restore", "--dir", folder, cwd=working, env={"HOME": str(home)})
    assert f"the {role} directory" in done.expect(2).err


def test_one_directory_inside_another_is_refused(runabout, puppet, uploads):
    done = play(runabout, puppet, uploads, {"idle": []}, "--dir", uploads / "deep")
    assert "already covers" in done.expect(2).err
