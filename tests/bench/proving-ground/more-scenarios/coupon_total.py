"""Cached total: removing a line takes off its full price although a coupon had halved it.

Shortest: open_cart, add_line, apply_coupon, remove_line.
"""

from kit import MANY, ROW, Call, Scenario

app = Scenario(
    "coupon_total",
    minimal=4,
    schema="""
        CREATE TABLE cart (total INT DEFAULT 0, coupon INT DEFAULT 0, note INT, shipping INT);
        CREATE TABLE lines (id INTEGER PRIMARY KEY, price INT);
        CREATE TABLE saved (item INTEGER PRIMARY KEY);
    """,
    invariants={
        "the total adds up": "SELECT total FROM cart WHERE total <> (SELECT total(price) FROM lines) * (2 - coupon)",
    },
)
OPEN = ["open_cart"]

app.statement("open_cart", "INSERT INTO cart DEFAULT VALUES")


@app.step(after=OPEN, repeat=MANY, weight=2, draws=[(1, 900)])
def add_line(c: Call, price: int) -> None:
    c.run("INSERT INTO lines (price) VALUES (?)", price)
    c.run("UPDATE cart SET total = total + ? * (2 - coupon)", price)


@app.step(after=["add_line"], repeat=MANY, optional=True, draws=[ROW])
def remove_line(c: Call, k: int) -> None:
    line, price = c.pick(k, "SELECT id, price FROM lines ORDER BY id")
    c.run("DELETE FROM lines WHERE id = ?", line)
    c.run("UPDATE cart SET total = total - ? * (2 - coupon * ?)", price, c.fixed)


app.statement("apply_coupon", "UPDATE cart SET coupon = 1, total = total / 2 WHERE NOT coupon", after=OPEN)
app.statement("write_note", "UPDATE cart SET note = :a", after=OPEN, repeat=MANY, draws=[(1, 50)])
app.statement("choose_shipping", "UPDATE cart SET shipping = :a", after=OPEN, repeat=(1, 3), draws=[(1, 3)])
app.statement("save_for_later", "INSERT OR IGNORE INTO saved VALUES (:a)", after=OPEN, repeat=MANY, draws=[(1, 9)])
app.statement("view_cart", "SELECT total FROM cart", after=OPEN, repeat=MANY, weight=3)
