"""Overbooking: a cancellation promotes a waiting guest even after the room was made smaller.

Shortest: open_event, book three times, shrink_room, cancel.
"""

from kit import MANY, ROW, Call, Scenario

app = Scenario(
    "seat_waitlist",
    minimal=6,
    schema="""
        CREATE TABLE event (seats INT DEFAULT 2, poster INT);
        CREATE TABLE guests (id INTEGER PRIMARY KEY, waiting INT, meal INT, over INT DEFAULT 0);
        CREATE TABLE sponsors (id INTEGER PRIMARY KEY);
    """,
    invariants={"nobody is promoted into a full room": "SELECT id FROM guests WHERE over"},
)
OPEN, BOOKED = ["open_event"], ["book"]
FULL = "SELECT count(*) >= (SELECT seats FROM event) FROM guests WHERE NOT waiting"

app.statement("open_event", "INSERT INTO event DEFAULT VALUES")
app.statement("book", f"INSERT INTO guests (waiting) {FULL}", after=OPEN, repeat=MANY)


@app.step(after=BOOKED, repeat=MANY, draws=[ROW])
def cancel(c: Call, k: int) -> None:
    c.run("DELETE FROM guests WHERE id = ?", *c.pick(k, "SELECT id FROM guests WHERE NOT waiting ORDER BY id"))
    full = c.value(FULL)
    if not (full and c.fixed):
        c.run("UPDATE guests SET waiting = 0, over = ? WHERE id = (SELECT min(id) FROM guests WHERE waiting)", full)


@app.step(after=BOOKED, repeat=MANY, draws=[ROW, (1, 4)])
def choose_meal(c: Call, k: int, meal: int) -> None:
    c.run("UPDATE guests SET meal = ? WHERE id = ?", meal, *c.pick(k, "SELECT id FROM guests ORDER BY id"))


app.statement("shrink_room", "UPDATE event SET seats = seats - 1 WHERE seats > 1", after=OPEN, optional=True)
app.statement("grow_room", "UPDATE event SET seats = seats + 1", after=OPEN, repeat=(1, 3))
app.statement("set_poster", "UPDATE event SET poster = :a", after=OPEN, repeat=MANY, draws=[(1, 30)])
app.statement("add_sponsor", "INSERT INTO sponsors DEFAULT VALUES", after=OPEN, repeat=MANY)
app.statement("view_list", "SELECT id FROM guests", after=OPEN, repeat=MANY, weight=2)
