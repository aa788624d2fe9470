"""Stale permission: a session keeps the role that it began with when a group is left.

Shortest: hire, join_admins, log_in, leave_admins, purge.
"""

from kit import MANY, Call, Scenario

app = Scenario(
    "role_session",
    minimal=5,
    schema="""
        CREATE TABLE staff (desk INT, away INT DEFAULT 0);
        CREATE TABLE admins (id INTEGER PRIMARY KEY);
        CREATE TABLE sessions (admin INT);
        CREATE TABLE audit (id INTEGER PRIMARY KEY, allowed INT);
        CREATE TABLE bookmarks (page INTEGER PRIMARY KEY);
    """,
    invariants={"only admins purge": "SELECT id FROM audit WHERE NOT allowed"},
)
HIRED = ["hire"]
PAGE = (1, 7)

app.statement("hire", "INSERT INTO staff DEFAULT VALUES")
app.statement("join_admins", "INSERT OR IGNORE INTO admins VALUES (1)", after=HIRED, repeat=MANY)
app.statement(
    "log_in",
    "INSERT INTO sessions SELECT (SELECT count(*) FROM admins) WHERE NOT EXISTS (SELECT 1 FROM sessions)",
    after=HIRED,
    repeat=MANY,
)
app.statement(
    "purge",
    "INSERT INTO audit (allowed) SELECT (SELECT count(*) FROM admins) FROM sessions WHERE admin",
    after=["log_in"],
    repeat=MANY,
)


@app.step(after=["join_admins"], repeat=(1, 2))
def leave_admins(c: Call) -> None:
    c.change("DELETE FROM admins")
    c.run("DELETE FROM sessions WHERE ?", c.fixed)


app.statement("log_out", "DELETE FROM sessions", after=["log_in"], repeat=MANY)
app.statement("bookmark", "INSERT OR IGNORE INTO bookmarks VALUES (:a)", after=HIRED, repeat=MANY, draws=[PAGE])
app.statement("unbookmark", "DELETE FROM bookmarks WHERE page = :a", after=["bookmark"], repeat=MANY, draws=[PAGE])
app.statement("move_desk", "UPDATE staff SET desk = :a", after=HIRED, repeat=MANY, draws=[(1, 40)])
app.statement("toggle_away", "UPDATE staff SET away = 1 - away", after=HIRED, repeat=MANY)
app.statement("dashboard", "SELECT desk FROM staff", after=HIRED, repeat=MANY, weight=3)
