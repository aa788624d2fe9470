"""Two picks at once: a move refuses a folder's child as its parent, but not its grandchild.

Shortest: mount, make_folder three times, each under the last, then move the first under the third.
"""

from kit import MANY, ROW, Call, Scenario

app = Scenario(
    "folder_cycle",
    minimal=5,
    schema="""
        CREATE TABLE drive (label INT);
        CREATE TABLE folders (id INTEGER PRIMARY KEY, parent INT, colour INT);
        CREATE TABLE files (id INTEGER PRIMARY KEY);
    """,
    invariants={
        "no cycle of three": """
            SELECT a.id FROM folders a JOIN folders b ON b.id = a.parent JOIN folders c ON c.id = b.parent
            WHERE c.parent = a.id""",
    },
)
MOUNTED, MADE = ["mount"], ["make_folder"]
FOLDERS = "SELECT id, parent FROM folders ORDER BY id"

app.statement("mount", "INSERT INTO drive DEFAULT VALUES")


@app.step(after=MOUNTED, repeat=MANY, draws=[ROW])
def make_folder(c: Call, k: int) -> None:
    c.run("INSERT INTO folders (parent) VALUES (?)", *c.pick(k, "SELECT 0 UNION SELECT id FROM folders ORDER BY 1"))


@app.step(after=MADE, repeat=MANY, draws=[ROW, ROW])
def move(c: Call, k: int, to: int) -> None:
    (folder, _), (target, above) = c.pick(k, FOLDERS), c.pick(to, FOLDERS)
    c.require(folder not in (target, above))
    c.require(not (c.fixed and c.value("SELECT count(*) FROM folders WHERE id = ? AND parent = ?", above, folder)))
    c.run("UPDATE folders SET parent = ? WHERE id = ?", target, folder)


@app.step(after=MADE, repeat=MANY, draws=[ROW, (1, 6)])
def paint(c: Call, k: int, colour: int) -> None:
    c.run("UPDATE folders SET colour = ? WHERE id = ?", colour, c.pick(k, FOLDERS)[0])


app.statement("upload", "INSERT INTO files DEFAULT VALUES", after=MOUNTED, repeat=MANY, weight=2)
app.statement("relabel", "UPDATE drive SET label = :a", after=MOUNTED, repeat=MANY, draws=[(1, 20)])
app.statement("list_all", FOLDERS, after=MOUNTED, repeat=MANY, weight=2)
