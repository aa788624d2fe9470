"""State machine: resuming a subscription that was changed while paused bills the old plan.

Shortest: subscribe, add_card, activate, pause, change_plan, resume, bill.
"""

from kit import MANY, Call, Scenario

app = Scenario(
    "subscription_pause",
    minimal=7,
    schema="""
        CREATE TABLE subscription (
            state TEXT DEFAULT 'trial', plan INT DEFAULT 0, rate INT DEFAULT 0, card INT DEFAULT 0, email INT);
        CREATE TABLE bills (id INTEGER PRIMARY KEY, plan INT, rate INT);
        CREATE TABLE tickets (id INTEGER PRIMARY KEY, closed INT DEFAULT 0);
    """,
    invariants={"a bill is at its plan's rate": "SELECT id FROM bills WHERE plan <> rate"},
)
ON = ["subscribe"]

app.statement("subscribe", "INSERT INTO subscription DEFAULT VALUES")
app.statement("add_card", "UPDATE subscription SET card = 1 WHERE NOT card", after=ON, repeat=(1, 2))
app.statement(
    "activate", "UPDATE subscription SET state = 'active' WHERE state = 'trial' AND card", after=ON, repeat=(1, 2)
)


@app.step(after=ON, repeat=(1, 3))
def change_plan(c: Call) -> None:
    c.change("UPDATE subscription SET plan = 1 - plan WHERE state <> 'ended'")
    c.run("UPDATE subscription SET rate = plan WHERE state <> 'paused' OR ?", c.fixed)


ACTIVE = ["activate"]
app.statement("pause", "UPDATE subscription SET state = 'paused' WHERE state = 'active'", after=ACTIVE, repeat=(1, 2))
app.statement(
    "resume", "UPDATE subscription SET state = 'active' WHERE state = 'paused'", after=["pause"], repeat=(1, 2)
)
app.statement(
    "bill",
    "INSERT INTO bills (plan, rate) SELECT plan, rate FROM subscription WHERE state = 'active'",
    after=ACTIVE,
    repeat=MANY,
)
app.statement("end", "UPDATE subscription SET state = 'ended' WHERE state <> 'ended'", after=ON, optional=True)
app.statement("set_email", "UPDATE subscription SET email = :a", after=ON, repeat=MANY, draws=[(1, 99)])
app.statement("open_ticket", "INSERT INTO tickets DEFAULT VALUES", after=ON, repeat=MANY)
app.statement("close_ticket", "UPDATE tickets SET closed = 1 WHERE NOT closed", after=["open_ticket"], repeat=MANY)
app.statement("view_plan", "SELECT plan FROM subscription", after=ON, repeat=MANY, weight=2)
