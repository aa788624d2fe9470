"""A fresh database of each engine, owned by an ordinary user, and the puppet app that writes to it."""

import json
import os
import secrets
import shlex
import socket
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

import pymysql
import pytest
from apps.serving import connect, query
from harness import TEST_PLUGINS, wait_for

ENGINES = ["sqlite", "postgres", "mysql"]
SERVERS = ENGINES[1:]
PASSWORD = "p@ss w/rd$1"
NO_WAIT = "--quiet-period=0"  # for late writes: on a violation, and at the end of a run with --base-url
APPS = Path(__file__).parent / "apps"
WORLD = TEST_PLUGINS / "world.so"


class Database:
    """`url` is for --db, and `location` for an app."""

    def sql(self, *statements):
        """Gives the rows of the last."""
        with closing(connect(self.location)) as connection:
            return [query(connection, self.dialect(statement)) for statement in statements][-1]

    def dialect(self, sql):
        return sql.replace("$ID", self.counted_key).replace("$BLOB", self.blob)

    def allow_triggers(self):
        pass

    def dump(self):
        """Every definition, row and counter, and whatever lies beside the database."""
        return [*self.contents(), *self.neighbours()]

    @contextmanager
    def unchanged(self):
        before = self.dump()
        yield
        assert self.dump() == before


class Sqlite(Database):
    engine, counted_key, blob = "sqlite", "integer PRIMARY KEY AUTOINCREMENT", "blob"

    def __init__(self, folder, name):
        self.folder = folder / "data base"
        self.folder.mkdir(exist_ok=True)
        self.location = str(self.folder / f"{name}.db")
        self.url = "sqlite:" + self.location
        self.sql("PRAGMA journal_mode = WAL")

    def contents(self):
        with closing(connect(self.location)) as connection:
            return list(connection.iterdump())

    def neighbours(self):
        return sorted(name for name in os.listdir(self.folder) if not name.endswith(("-wal", "-shm")))

    def drop(self):
        pass


class Server(Database):
    def __init__(self, _folder, name):
        self.administrator = os.environ.get(f"RUNABOUT_TEST_{self.engine.upper()}")
        if not self.administrator:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("needs tests/with-databases.sh")
        self.name = name + secrets.token_hex(4)
        server = urlsplit(self.administrator).netloc.partition("@")[2]
        self.url = self.location = f"{self.engine}://{self.name}:{quote(PASSWORD, safe='')}@{server}/{self.name}"
        for statement in self.creation:
            self.administer(statement.format(self.name, PASSWORD))

    def administer(self, sql):
        with closing(connect(self.administrator)) as connection:
            return query(connection, sql)

    def neighbours(self):
        return sorted(name for [name] in self.administer(self.list_databases) if name.startswith(self.name))

    def drop(self):
        self.disconnect()
        for name in self.neighbours():
            self.administer(f"DROP DATABASE {name}")
        self.administer(f"DROP USER {self.name}")


class Postgres(Server):
    engine, counted_key, blob = "postgres", "bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "bytea"
    creation = ["CREATE ROLE {0} LOGIN CREATEDB PASSWORD '{1}'", "CREATE DATABASE {0} OWNER {0}"]
    list_databases = "SELECT datname FROM pg_database"

    def contents(self):
        lines = subprocess.check_output(["pg_dump", self.url], text=True).splitlines()
        return [line for line in lines if not line.startswith(("\\restrict", "\\unrestrict"))]

    def disconnect(self, spared=()):
        """Ends the owner's sessions."""
        for [session] in self.administer(f"SELECT pid FROM pg_stat_activity WHERE usename = '{self.name}'"):
            if session not in spared:
                self.administer(f"SELECT pg_terminate_backend({session})")


class Mysql(Server):
    engine, counted_key, blob = "mysql", "bigint AUTO_INCREMENT PRIMARY KEY", "longblob"
    creation = ["CREATE USER {0} IDENTIFIED BY '{1}'", "CREATE DATABASE {0}", "GRANT ALL ON `{0}%`.* TO {0}"]
    list_databases = "SHOW DATABASES"

    def allow_triggers(self):
        """MySQL keeps a binary log by default, under which only a superuser may make them."""
        if self.administer("SELECT @@log_bin") == [[1]]:
            self.administer(f"GRANT SUPER ON *.* TO {self.name}")

    def contents(self):
        with closing(connect(self.location)) as connection:
            # The sixth cell is the time at which the trigger was made.
            lines = [row[:5] + row[6:] for row in query(connection, "SHOW TRIGGERS")]
            lines += query(connection, "SELECT routine_name FROM information_schema.routines")
            for [table] in query(connection, "SHOW TABLES"):
                lines += query(connection, f"SHOW CREATE TABLE `{table}`")
                lines += query(connection, f"SELECT * FROM `{table}`")
            return lines

    def disconnect(self, spared=()):
        for [session] in self.administer(f"SELECT id FROM information_schema.processlist WHERE user = '{self.name}'"):
            if session not in spared:
                with suppress(pymysql.OperationalError):  # it has ended meanwhile
                    self.administer(f"KILL {session}")


@pytest.fixture
def make_database(tmp_path):
    """Makes one of the named engine, with one row in the table `notes`."""
    made = []

    def make(engine, name="test"):
        made.append({kind.engine: kind for kind in (Sqlite, Postgres, Mysql)}[engine](tmp_path, name))
        made[-1].sql("CREATE TABLE notes (id $ID, body varchar(40))", "INSERT INTO notes (body) VALUES ('found')")
        return made[-1]

    yield make
    for each in made:
        each.drop()


@pytest.fixture(params=ENGINES)
def database(request, make_database):
    return make_database(request.param)


def on(*engines):
    """Limits a test that takes `database` to those engines."""
    return pytest.mark.parametrize("database", engines, indirect=True)


@pytest.fixture(params=["on a copy", "in place"])
def location(request, database):
    """How an app's command names the database, which decides where the run works."""
    return "{db}" if request.param == "on a copy" else shlex.quote(database.location)


def app_command(name, arguments="{port} {db}"):
    return f"{sys.executable} -B {shlex.quote(str(APPS / name))} {arguments}"


@contextmanager
def listening(folder, command):
    """An app that runabout does not start, with "{port}" among its arguments. Gives its URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def accepts():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([str(port) if word == "{port}" else word for word in command], cwd=folder) as app:
        try:
            wait_for(accepts)
            yield f"http://127.0.0.1:{port}"
        finally:
            app.kill()


def running_app(folder, name, *arguments):
    return listening(folder, [sys.executable, "-B", APPS / name, "{port}", *arguments])


def tree(folder):
    """All that a reset must bring back of a directory."""

    def describe(path):
        status = path.lstat()
        if path.is_symlink():
            return os.readlink(path)
        return (status.st_mode, status.st_mtime_ns, path.read_bytes()) if path.is_file() else status.st_mode

    return {str(path.relative_to(folder)): describe(path) for path in folder.rglob("*")}


def processes_in(folder):
    """The ids of the live processes that work in that folder."""

    def works_there(process):
        try:
            return (process / "cwd").readlink().is_relative_to(folder)
        except OSError:
            return False

    return [int(process.name) for process in Path("/proc").glob("[0-9]*") if works_there(process)]


class Puppet:
    """Tells apps/puppet.py what to do for each step, and reads what it did."""

    def __init__(self, runabout):
        self.runabout = runabout

    def learn(self, actions):
        (self.runabout.folder / "actions.json").write_text(json.dumps(actions))

    def journey(self, actions, **faults):
        """The arguments that run those steps, each after the one before. "start" is no step, but the app's start."""
        self.learn(actions)
        names = [name for name in actions if name != "start"]
        steps = [{"name": name, "after": names[:at], "fault": faults.get(name)} for at, name in enumerate(names)]
        return [*self.runabout.scripted(steps), "--param", "post=/step"]

    def app(self, arguments="{port} {db}"):
        return ["--app", app_command("puppet.py", arguments)]

    def app_in_place(self, database, folder=""):
        return self.app("{port} " + shlex.join([database.location, str(folder)]))

    def log(self, step=None):
        lines = (self.runabout.folder / "puppet.log").read_text().splitlines()
        return [entry for entry in map(json.loads, lines) if step in (None, entry["step"])]

    def results(self, step):
        return [entry["results"] for entry in self.log(step)]

    def await_waiting(self):
        wait_for((self.runabout.folder / "waiting").exists)


@pytest.fixture
def puppet(runabout):
    return Puppet(runabout)


def sql(*statements):
    return [["sql", statement] for statement in statements]


def sh(line):
    return [["sh", line]]


def world(journey, **parameters):
    """The arguments that run a journey of plugins/world.cpp."""
    return ["run", WORLD, "--journey", journey, *(f"--param={key}={value}" for key, value in parameters.items())]


WRITE = "INSERT INTO notes (body) VALUES ('written')"
READ = "SELECT * FROM notes ORDER BY id"
