"""Two users: reactivating an account does not notice that its handle was taken meanwhile.

Shortest: A joins, claims a handle and deactivates; B joins and claims the same; A reactivates.
"""

from kit import MANY, Call, Scenario

app = Scenario(
    "handle_reuse",
    minimal=6,
    instances=2,
    schema="""
        CREATE TABLE users (name TEXT PRIMARY KEY, handle INT, active INT DEFAULT 1, bio INT);
        CREATE TABLE posts (id INTEGER PRIMARY KEY, author TEXT);
    """,
    invariants={
        "active handles are unique": """
            SELECT handle FROM users WHERE active AND handle IS NOT NULL GROUP BY handle HAVING count(*) > 1""",
    },
)
JOINED = ["join"]
TAKEN = "SELECT count(*) FROM users WHERE active AND handle = ?"

app.statement("join", "INSERT INTO users (name) VALUES (:who)")


@app.step(after=JOINED, repeat=MANY, draws=[(1, 5000)])
def claim(c: Call, handle: int) -> None:
    c.require(not c.value(TAKEN, handle))
    c.change("UPDATE users SET handle = ? WHERE name = ? AND active", handle, c.who)


app.statement("deactivate", "UPDATE users SET active = 0 WHERE name = :who AND active", after=JOINED, repeat=(1, 2))


@app.step(after=["deactivate"], repeat=(1, 2))
def reactivate(c: Call) -> None:
    c.require(not (c.fixed and c.value(TAKEN, c.value("SELECT handle FROM users WHERE name = ?", c.who))))
    c.change("UPDATE users SET active = 1 WHERE name = ? AND NOT active", c.who)


app.statement("post", "INSERT INTO posts (author) VALUES (:who)", after=JOINED, repeat=MANY, weight=2)
app.statement("edit_bio", "UPDATE users SET bio = :a WHERE name = :who", after=JOINED, repeat=MANY, draws=[(1, 70)])
app.statement("read_feed", "SELECT id FROM posts", after=JOINED, repeat=MANY, weight=2)
