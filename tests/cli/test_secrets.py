"""What runabout is given, or sees under a telling name, is in no output."""

import re

import pytest

FILES = [f"--{name}=out.{name}" for name in ("junit", "html", "har", "curl")]
KEY = "Vb7nQ2xLp9Rk4TzW"


def failing(runabout, *arguments, env=None):
    """A run whose step copies the table `source`, and whose invariant then shows it."""
    steps = [{"name": "copy", "sql": ["INSERT INTO shown SELECT * FROM source"]}]
    script = runabout.scripted(steps, {"nothing is shown": "SELECT * FROM shown"})
    runabout.shell(f"sqlite3 test.db \"CREATE TABLE shown (a); CREATE TABLE source AS SELECT 'it is {KEY}'\"").expect(0)
    return runabout(*script, "--db", "sqlite:test.db", *arguments, *FILES, "--verbose", env=env).expect(1)


def everything(runabout, done):
    files = [*runabout.folder.glob("out.*"), runabout.report_file, *runabout.folder.glob(".runabout/*/*.json")]
    return done.out + done.err + "".join(file.read_text() for file in files)


@pytest.mark.parametrize(
    "arguments, config, env",
    [
        (["--param", f"mail_password={KEY}"], "", {}),
        (["--after-reset", f"true --client-secret {KEY}"], "", {}),
        ([], f'after-reset = "true mariadb -p{KEY}"', {}),
        ([], 'param.account = "${ACCOUNT}"', {"ACCOUNT": KEY}),
        ([], "", {"PAYMENTS_KEY": KEY}),
        ([], "", {"BROKER_URL": f"amqp://app:{KEY}@localhost"}),
    ],
)
def test_what_was_given_is_masked_where_nothing_names_it(runabout, arguments, config, env):
    (runabout.folder / "runabout.toml").write_text(config)
    done = failing(runabout, *arguments, env=env)
    assert "it is {{SECRET_" in done.out
    assert KEY not in everything(runabout, done)


def test_an_ordinary_variable_is_not_masked(runabout):
    env = {"BUILD": KEY, "PWD": str(runabout.folder), "DESKTOP_SESSION": "shown", "DB_PASSWORD": "test"}
    assert "SECRET_" not in everything(runabout, failing(runabout, "--param", f"here={runabout.folder}", env=env))


def test_each_secret_of_a_replay_command_is_a_variable_of_its_own(runabout):
    given = ["one 'first'", "second-2", "third/3"]
    check = f"echo --password {given[1]} --token {given[2]} > seen"
    command = failing(runabout, "--param", f"password={given[0]}", "--after-reset", check).failure["replay_command"]
    names = re.findall(r"SECRET_\w+", command)
    assert len(set(names)) == 3 and not any(secret in command for secret in given)

    (runabout.folder / "seen").unlink()
    assert names[0] in runabout.shell(command).err
    runabout.shell(command, dict(zip(names, given))).expect(1)
    assert (runabout.folder / "seen").read_text() == f"--password {given[1]} --token {given[2]}\n"


def test_a_mistake_does_not_repeat_a_secret_or_mask_its_advice(runabout):
    done = runabout(*runabout.scripted([{"name": "a"}]), "--db", f"oracle://app:{KEY}@localhost/test").expect(2)
    assert KEY not in done.err and "USER:PASSWORD@" in done.err


def test_a_violating_row_of_a_table_of_tokens_is_masked(runabout):
    runabout.shell(f"sqlite3 test.db \"CREATE TABLE access_tokens AS SELECT 1 AS n, '{KEY}' AS value\"").expect(0)
    runabout.shell("sqlite3 test.db 'CREATE TABLE log (n)'").expect(0)
    steps = [{"name": "note", "sql": ["INSERT INTO log VALUES (1)"]}]
    script = runabout.scripted(steps, {"none": "SELECT value FROM log JOIN access_tokens USING (n)"})
    done = runabout(*script, "--db", "sqlite:test.db", *FILES).expect(1)
    assert 'value="{{SECRET_' in done.out and KEY not in everything(runabout, done)
