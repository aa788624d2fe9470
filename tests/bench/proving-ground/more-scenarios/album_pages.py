"""Threshold on rows: exporting an album copies only its first page of five photos.

Shortest: make_album, add_photo six times, export.
"""

from kit import MANY, ROW, Call, Scenario

app = Scenario(
    "album_pages",
    minimal=8,
    schema="""
        CREATE TABLE album (title INT, shared INT DEFAULT 0);
        CREATE TABLE photos (id INTEGER PRIMARY KEY, caption INT);
        CREATE TABLE exports (id INTEGER PRIMARY KEY, wanted INT, copied INT);
        CREATE TABLE likes (user INTEGER PRIMARY KEY);
    """,
    invariants={"an export is whole": "SELECT id FROM exports WHERE copied <> wanted"},
)
MADE, ADDED = ["make_album"], ["add_photo"]
PHOTOS = "SELECT id FROM photos ORDER BY id"

app.statement("make_album", "INSERT INTO album DEFAULT VALUES")
app.statement("add_photo", "INSERT INTO photos DEFAULT VALUES", after=MADE, repeat=MANY)


@app.step(after=ADDED, repeat=MANY, draws=[ROW])
def remove_photo(c: Call, k: int) -> None:
    c.run("DELETE FROM photos WHERE id = ?", *c.pick(k, PHOTOS))


@app.step(after=ADDED, repeat=MANY, draws=[ROW, (1, 200)])
def caption(c: Call, k: int, text: int) -> None:
    c.run("UPDATE photos SET caption = ? WHERE id = ?", text, *c.pick(k, PHOTOS))


@app.step(after=ADDED, repeat=(1, 3))
def export(c: Call) -> None:
    wanted = c.value("SELECT count(*) FROM photos")
    c.run("INSERT INTO exports (wanted, copied) VALUES (?, ?)", wanted, wanted if c.fixed else min(wanted, 5))


app.statement("share", "UPDATE album SET shared = 1 - shared", after=MADE, repeat=MANY)
app.statement("like", "INSERT OR IGNORE INTO likes VALUES (:a)", after=MADE, repeat=MANY, draws=[(1, 8)])
app.statement("browse", PHOTOS, after=MADE, repeat=MANY, weight=2)
