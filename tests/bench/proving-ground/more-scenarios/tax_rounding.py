"""A setting that seems idle: with tax switched on, a refund of exactly the price leaves a debt.

Shortest: open_shop, charge_tax, sell (p), refund (the same p).
"""

from kit import MANY, Call, Scenario

app = Scenario(
    "tax_rounding",
    minimal=4,
    schema="""
        CREATE TABLE shop (taxed INT DEFAULT 0, banner INT, holiday INT DEFAULT 0, currency INT);
        CREATE TABLE sales (id INTEGER PRIMARY KEY, owed INT);
        CREATE TABLE visits (id INTEGER PRIMARY KEY);
        CREATE TABLE staff (id INTEGER PRIMARY KEY);
    """,
    invariants={"no sale is refunded below zero": "SELECT id FROM sales WHERE owed < 0"},
)
OPEN = ["open_shop"]
PRICE = (50, 80000)

app.statement("open_shop", "INSERT INTO shop DEFAULT VALUES")
app.statement(
    "sell", "INSERT INTO sales (owed) SELECT :a FROM shop WHERE NOT holiday", after=OPEN, repeat=MANY, draws=[PRICE]
)


@app.step(after=["sell"], repeat=MANY, draws=[PRICE])
def refund(c: Call, amount: int) -> None:
    sale, owed = c.row("SELECT id, owed FROM sales ORDER BY id DESC")
    c.require(amount <= owed)
    rounding = c.value("SELECT taxed FROM shop") if amount == owed and not c.fixed else 0
    c.run("UPDATE sales SET owed = owed - ? WHERE id = ?", amount + rounding, sale)


app.statement("charge_tax", "UPDATE shop SET taxed = 1", after=OPEN, optional=True)
app.statement("set_banner", "UPDATE shop SET banner = :a", after=OPEN, repeat=MANY, draws=[(1, 90)])
app.statement("set_currency", "UPDATE shop SET currency = :a", after=OPEN, draws=[(1, 5)])
app.statement("toggle_holiday", "UPDATE shop SET holiday = 1 - holiday", after=OPEN, repeat=MANY, optional=True)
app.statement("visit", "INSERT INTO visits DEFAULT VALUES", after=OPEN, repeat=MANY, weight=3)
app.statement("hire", "INSERT INTO staff DEFAULT VALUES", after=OPEN, repeat=(1, 4))
app.statement("view_sales", "SELECT owed FROM sales", after=OPEN, repeat=MANY)
