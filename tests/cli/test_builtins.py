"""The built-in invariants and a journey's own SQL, on each engine."""

import pytest
from databases import world

# Keywords as names, and a key that is not called id.
SCHEMA = [
    """CREATE TABLE "order" (order_id integer PRIMARY KEY, total decimal(10, 2), "left" integer, state varchar(9),
       sent boolean, deleted_at date)""",
    "CREATE TABLE items (id $ID, owner integer, name varchar(9), price decimal(10, 2), deleted_at date)",
    """INSERT INTO "order" VALUES (1, 3.75, 3, 'new', false, NULL), (2, NULL, 5, 'new', true, NULL)""",
    "INSERT INTO items (owner, name, price) VALUES (1, 'pen', 1.5), (1, 'ink', 2.25)",
    "INSERT INTO items (name) VALUES ('pen'), ('pen')",
]

LEGAL = """UPDATE "order" SET state = 'paid', sent = true; UPDATE items SET deleted_at = '2030-01-01', name = 'pen';
           UPDATE "order" SET deleted_at = '2030-01-01'; INSERT INTO "order" VALUES (3, NULL, 5, 'new', true, NULL)"""

VIOLATIONS = [
    ('UPDATE "order" SET total = 3.76 WHERE order_id = 1', "order.total matches its source", "=1: total stored"),
    ('UPDATE "order" SET total = NULL', "order.total matches its source", "order_id=1: total stored NULL"),
    ('UPDATE "order" SET "left" = 3', "order.left balances", "order_id=2: left stored 3, expected 5"),
    ("""UPDATE "order" SET state = 'lost'""", "order.state makes legal transitions", 'went from "new" to "lost"'),
    ("""UPDATE "order" SET deleted_at = '2030-01-01'""", "deleted order have no live items", "items id=2: owner is 1"),
    ("UPDATE items SET name = 'pen'", "items is unique by owner, name", 'owner=1, name="pen": 2 rows'),
    ("UPDATE items SET owner = 9 WHERE id = 3", "items.owner has no orphans", "id=3: owner is 9"),
    ('UPDATE "order" SET sent = false', "order.sent makes legal transitions", "order_id=2: went from"),
]


@pytest.fixture
def play(runabout, database):
    database.sql(*SCHEMA)
    quote = "`" if database.engine == "mysql" else '"'
    return lambda sql: runabout(*world("built-ins", sql=sql.replace('"', quote)), "--db", database.url, "--shuffles", 0)


def test_built_ins_pass_what_is_legal_and_name_each_violation(play):
    assert play(LEGAL).expect(0).run["checks"] == 9
    for sql, name, message in VIOLATIONS:
        failure = play(sql).failure
        assert failure["name"] == name and message in failure["message"]


def test_sql_and_values_pass_unchanged(runabout, database):
    # SQLite has no decimals, so an app that wants them exact keeps them as text.
    decimal = "text" if database.engine == "sqlite" else "decimal(30, 10)"
    database.sql(f"CREATE TABLE exact (big bigint, price {decimal}, bytes $BLOB)")
    marks = "$1, $2, $3" if database.engine == "postgres" else "?, ?, ?"
    runabout(*world("exact values", marks=marks), "--db", database.url, "--shuffles", 1).expect(0)


def test_an_invariant_that_reads_the_time_is_checked_though_nothing_was_written(runabout, database, tmp_path):
    clock = {
        "sqlite": "unixepoch('now') + strftime('%f', 'now') - strftime('%S', 'now')",
        "postgres": "extract(epoch FROM clock_timestamp())",
        "mysql": "unix_timestamp(sysdate(6))",
    }[database.engine]
    [[deadline]] = database.sql(f"SELECT {clock} + 3")
    journey = runabout.scripted([{"name": "idle"}], {"not too late": f"SELECT 1 FROM notes WHERE {clock} > {deadline}"})
    assert runabout(*journey, "--db", database.url, "--time-limit", "60s").failure["name"] == "not too late"
