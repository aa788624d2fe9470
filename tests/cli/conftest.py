import sqlite3
from contextlib import closing

import pytest
from databases import database, location, make_database, puppet  # noqa: F401 (fixtures)
from harness import TEST_PLUGINS, WEB_APP, Runabout, as_parameters
from website import website  # noqa: F401 (a fixture)


@pytest.fixture
def runabout(tmp_path):
    return Runabout(tmp_path)


@pytest.fixture
def private_cache(tmp_path_factory, monkeypatch):
    """Keeps compiled sources out of the user's cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def journey(runabout):
    """Runs one journey of tests/plugins/journeys.cpp. Keywords are its parameters."""

    def run(name, *flags, **parameters):
        return runabout("run", TEST_PLUGINS / "journeys.so", "--journey", name, *flags, *as_parameters(parameters))

    return run


@pytest.fixture
def notes(tmp_path):
    """The flags for a small SQLite database."""
    with closing(sqlite3.connect(tmp_path / "test.db")) as db:
        db.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE notes (id INTEGER PRIMARY KEY, owner TEXT);
            CREATE TABLE sessions (id TEXT, name TEXT);
            CREATE TABLE totals (n INT);
            INSERT INTO totals VALUES (0);"""
        )
    return ["--db", "sqlite:test.db"]


@pytest.fixture
def web(runabout, notes):
    """Runs one journey of tests/plugins/web.cpp against apps/web.py. Keywords are its parameters."""

    def run(name, *flags, **parameters):
        app = [] if "--app" in flags or "--base-url" in flags else ["--app", WEB_APP]
        data = [*notes, "--allow-unchanged"]  # it mostly echoes
        return runabout(
            "run", TEST_PLUGINS / "web.so", "--journey", name, *app, *data, *flags, *as_parameters(parameters)
        )

    return run
