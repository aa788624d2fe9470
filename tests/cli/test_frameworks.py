"""One journey, "club" of tests/plugins/browsing.cpp, on the same small app in real Django and real SvelteKit."""

import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from harness import CACHE, ROOT, TEST_PLUGINS, make_certificate

APPS = ROOT / "tests/cli/apps"
DJANGO = shlex.join([sys.executable, str(APPS / "django_club.py")])
NODE = CACHE / "nodejs/bin/node"
PACKAGES = CACHE / "sveltekit/node_modules"


@pytest.fixture
def club(runabout):
    with closing(sqlite3.connect(runabout.folder / "test.db")) as db:
        db.executescript(
            """CREATE TABLE clubs (id INTEGER PRIMARY KEY, title TEXT, poster_size INT, taken INT);
            CREATE TABLE seats (name TEXT PRIMARY KEY);
            INSERT INTO clubs VALUES (1, 'Café', 0, 0);"""
        )

    def play(app, scheme, *flags):
        arguments = ["run", TEST_PLUGINS / "browsing.so", "--journey=club", "--db=sqlite:test.db", "--app", app, *flags]
        arguments += ["--base-url", scheme + "://127.0.0.1:{port}/club"]
        runabout(*arguments, "--shuffles=0", "--require-effect").expect(0)
        found = runabout(*arguments, "--shuffles=20")
        assert (found.failure["name"], found.steps) == ("clubs.taken matches its source", ["leave"])
        assert "could not log in" in str(runabout(*arguments, "--no-shrink", "--param=password=not-the-one"))

    return play


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_django(club, runabout, scheme):
    runabout.shell(DJANGO + " 0 test.db").expect(0)
    make_certificate(runabout.folder)
    certificate = "both.pem" if scheme == "https" else ""
    flags = ["--ca-cert=cert.pem", "--param=csrf=csrftoken", f"--param=checks_origin={scheme == 'https'}"]
    club(f"exec {DJANGO} {{port}} {{db}} {certificate}", scheme, *flags)


@pytest.mark.skipif(not (PACKAGES.exists() or os.environ.get("CI")), reason="./dev test installs it, given micromamba")
def test_sveltekit(club, runabout):
    source = shutil.copytree(APPS / "sveltekit", runabout.folder / "club")
    (source / "node_modules").symlink_to(PACKAGES)
    subprocess.run([NODE, "node_modules/vite/bin/vite.js", "build"], cwd=source, check=True)
    variables = "HOST=127.0.0.1 PORT={port} ORIGIN=http://127.0.0.1:{port} DATABASE={db}"
    club(f"{variables} exec {shlex.quote(str(NODE))} club/build", "http", "--param=checks_origin=True")
