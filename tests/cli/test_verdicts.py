"""Green means that something was tested, and red that something is broken."""

import json
import shlex

import pytest
from databases import NO_WAIT, app_command, running_app
from harness import TEST_PLUGINS, as_parameters

BALLOT = TEST_PLUGINS / "ballot.so"
APP = ["--app", app_command("ballot.py")]
TABLES = [
    "CREATE TABLE tally (id int PRIMARY KEY, score int)",
    "INSERT INTO tally VALUES (1, 0)",
    "CREATE TABLE polls (id varchar(40) PRIMARY KEY, name varchar(10))",
    *(f"CREATE TABLE {name} (n int)" for name in ("votes", "mails", "visits", "sessions")),
]


@pytest.fixture
def database(make_database):
    return make_database("sqlite")


@pytest.fixture
def ballot(runabout, database):
    """Runs one journey of plugins/ballot.cpp. Keywords are its parameters."""
    database.sql(*TABLES)

    def run(name, *flags, **parameters):
        app = [] if "--app" in flags or "--base-url" in flags else APP
        words = [BALLOT, "--journey", name, *app, "--db", database.url, *flags, *as_parameters(parameters)]
        return runabout("run", *words)

    return run


def requests(runabout):
    return (runabout.folder / "requests.log").read_text().splitlines()


def effective(done):
    return {step["name"]: step["effective"] for step in done.run["coverage"]["step_details"]}


# What was seen is reported.


@pytest.mark.parametrize("how, kind", [("error", "step"), ("die", "crash"), ("miscount", "invariant")])
def test_a_failure_that_never_returns_is_reported_though_the_app_writes_late(ballot, how, kind):
    failure = ballot("vote", path=f"/slip/{how}").failure
    assert (failure["kind"], failure["reproduction"]["reproduced"]) == (kind, 0)


def test_a_miscount_is_not_set_aside_for_a_late_write_that_was_waited_for(ballot):
    assert ballot("vote", path="/slip/lag").failure["reproduction"]["reproduced"] == 0


def test_a_violation_from_an_earlier_trails_write_is_listed_and_fails_nothing(ballot):
    done = ballot("mails", "--shuffles=2").expect(0)
    assert 'Set aside: "no mail without a vote"' in done.out and done.run["trail_count"] == 3


def test_a_late_write_that_breaks_an_invariant_is_found_in_the_first_trail(ballot):
    assert ballot("vote", "--shuffles=0", "--no-shrink", path="/recount/100").failure["name"] == "the tally is right"


def test_a_request_that_wrote_and_then_lost_its_kept_connection_is_a_failure(ballot):
    assert ballot("vote", NO_WAIT, path="/slip/hang-up").failure["check"] == "no response"


def test_each_invariant_that_a_step_breaks_is_named(runabout, database):
    database.sql(*TABLES)
    rules = {"no vote": "SELECT n FROM votes", "few votes": "SELECT n FROM votes"}
    steps = [{"name": "vote", "sql": ["INSERT INTO votes VALUES (1)"]}]
    words = [*runabout.scripted(steps, rules), "--db", database.url]
    assert runabout(*words).failure["also_broken"] == ["few votes"]
    failures = runabout(*words, "--keep-going").run["failures"]
    assert [failure["name"] for failure in failures] == list(rules)
    assert '"few votes" broke' in runabout.shell(failures[1]["replay_command"]).expect(1).out


def test_server_errors_are_grouped_by_endpoint_whatever_the_ids(ballot):
    failures = ballot("endpoints", "--keep-going", "--shuffles=20").run["failures"]
    assert {each["endpoint"] for each in failures} == {"POST /status/{}/polls/{}", "POST /status/{}/votes/{}"}
    assert len(failures) == 2 and all(len(each["artifact"]["steps"]) == 1 for each in failures)


def test_a_known_step_lists_what_it_hides(ballot):
    done = ballot("endpoints", "--known=any", "--shuffles=20").expect(0)
    assert len(done.run["known_failures"][0]["kinds"]) == done.out.count("It hid") == 2


def test_a_known_step_does_not_hide_the_death_of_the_app(ballot):
    assert ballot("vote", "--known=vote", path="/slip/die").failure["kind"] == "crash"


def test_a_failed_reset_outranks_a_failure_and_a_budget(ballot):
    assert ballot("vote", "--after-reset=false", path="/status/500").expect(3).run["failures"]
    assert "reset failed" in ballot("vote", "--after-reset=false", "--max-executions=1", other="/vote").expect(3).err


def test_an_unshrunk_trail_is_saved_with_its_values(ballot):
    failure = ballot("endpoints", "--no-shrink").failure
    assert failure["artifact"]["steps"][0][3] == failure["trail"]["steps"][0][3] != []


# A run that tested nothing is an error.


def test_a_run_needs_one_whole_trail_and_says_how_many_it_had(ballot):
    assert "no trail was completed" in ballot("vote", "--max-executions=1", other="/vote").expect(2).err
    assert "1 of 8 trails" in ballot("vote", "--max-executions=3", "--shuffles=7", other="/vote").expect(0).out


@pytest.mark.parametrize("outcome, reason", [("forbidden", "403"), ("invalid", "back to a form with errors")])
def test_a_refused_form_has_no_effect(ballot, outcome, reason):
    done = ballot("form", NO_WAIT, outcome=outcome).expect(2)
    assert reason in done.err and effective(done) == {"submit": 0}


def test_neither_a_session_nor_a_heartbeat_is_an_effect(ballot):
    assert effective(ballot("vote", path="/flash").expect(2)) == {"vote": 0}


def test_a_form_that_is_taken_has_an_effect(ballot):
    assert effective(ballot("form", outcome="taken").expect(0)) == {"submit": 11}


def test_an_accepted_write_that_changes_nothing_has_no_effect(ballot):
    assert effective(ballot("vote", "--shuffles=0", other="/status/200").expect(0)) == {"vote": 1, "other": 0}


def test_an_app_on_another_database_is_stopped_early(ballot, make_database):
    other = make_database("sqlite", "other")
    other.sql(*TABLES)
    elsewhere = ["--app", app_command("ballot.py", "{port} " + shlex.quote(other.location)), NO_WAIT]
    assert ballot("vote", *elsewhere, "--shuffles=500").expect(2).error["code"] == "unchanged_stores"
    assert len(other.sql("SELECT * FROM votes")) < 15
    ballot("vote", *elsewhere, "--allow-unchanged").expect(0)


def test_an_app_that_only_writes_late_is_not_taken_for_that(ballot):
    assert effective(ballot("vote", "--shuffles=0", path="/queue/200").expect(0)) == {"vote": 1}


@pytest.mark.parametrize("path, code", [("/status/404", "no_effect"), ("/status/200", "unchanged_stores")])
def test_merged_shards_are_judged_as_the_whole_run_is(ballot, runabout, path, code):
    assert ballot("vote", NO_WAIT, "--shuffles=1", path=path).error["code"] == code
    for index in (1, 2):
        ballot("vote", NO_WAIT, "--shuffles=1", f"--shard={index}/2", "--json", f"{index}.json", path=path).expect(0)
    runabout("report", "1.json", "2.json", "--json", "whole.json").expect(2)
    assert json.loads((runabout.folder / "whole.json").read_text())["runs"][0]["error"]["code"] == code


@pytest.mark.parametrize("insist", ["", "yes"])
def test_a_limiter_that_outlasts_the_reset_is_the_environments_fault(ballot, insist):
    assert "reset the limiter" in ballot("vote", path="/limited/4", insist=insist).expect(3).err


def test_a_limit_that_each_trail_earns_is_a_plain_rejection(ballot):
    assert effective(ballot("vote", path="/quota").expect(0)) == {"vote": 11}


def test_optional_steps_alone_make_trails_of_some_length(runabout):
    steps = [{"name": name, "optional": True, "repeatable": {}} for name in "ab"]
    assert runabout(*runabout.scripted(steps), "--shuffles=3").expect(0).run["executions"] == 2 + 3 * 10


def test_actors_log_in_again_but_no_write_is_repeated(ballot, runabout):
    ballot("sessions", "--shuffles=0").expect(0)
    assert requests(runabout).count("POST /lock") == 1


# A healthy app passes.


@pytest.mark.parametrize("delay", [70, 3000])
def test_a_count_that_catches_up_passes(ballot, delay):
    ballot("vote", "--shuffles=0", path=f"/lag/{delay}").expect(0)


def test_so_it_does_on_an_app_that_was_running(ballot, runabout, database):
    with database.unchanged(), running_app(runabout.folder, "ballot.py", database.location) as url:
        ballot("vote", "--base-url", url, "--shuffles=2", path="/lag/300").expect(0)


def test_a_real_bug_is_told_from_a_count_that_lags(ballot):
    assert ballot("vote", path="/lag/50", other="/forget").steps == ["vote", "other"]


def test_owed_steps_finish_a_trail_that_reaches_the_cap(runabout):
    steps = [
        {"name": "browse", "optional": True, "repeatable": {}, "weight": 1_000_000},
        {"name": "enter", "optional": True},
        {"name": "pay", "after": ["enter"]},
    ]
    assert runabout(*runabout.scripted(steps), "--seed=1").expect(0).run["executions"] == 102


def test_rows_that_were_wrong_at_the_start_blame_no_step_but_new_ones_do(ballot, database):
    database.sql("INSERT INTO tally VALUES (2, 40)")
    assert 'already broke "the tally is right"' in ballot("vote").expect(0).out
    message = ballot("vote", NO_WAIT, path="/forget").failure["message"]
    assert "id=1" in message and "id=2" not in message


def test_a_trail_that_passed_and_now_fails_shows_a_leak(ballot, runabout, database):
    with running_app(runabout.folder, "ballot.py", database.location) as url:
        assert "State leaks" in ballot("vote", "--base-url", url, NO_WAIT, path="/worn").expect(1).out


# A failure replays, and leads to its cause.


@pytest.mark.parametrize("made", ["step", "set-up"])
@pytest.mark.parametrize("order", ["ORDER BY id", ""])
def test_a_row_with_a_random_key_is_picked_by_its_age(ballot, made, order):
    failure = ballot("polls", "--shuffles=30", made=made, query=f"SELECT id FROM polls {order}").failure
    assert failure["artifact"]["steps"][1][3] == [1] and not failure["reproduction"]


def test_an_order_by_other_columns_stays(ballot):
    query = "SELECT id FROM polls ORDER BY name = 'b'"
    assert ballot("polls", "--shuffles=30", made="step", query=query).failure["artifact"]["steps"][1][3] == [2]


def test_requests_that_were_sent_together_are_all_quoted(ballot):
    lines = ballot("race").failure["message"].splitlines()
    assert "ana (failed): POST" in lines[-2] and "ben: POST" in lines[-1] and "answered 201" in lines[-1]


def test_an_error_page_is_quoted_by_its_text_beside_the_steps_log(ballot, runabout):
    (runabout.folder / "app.log").write_text("an old line\n")
    done = ballot("vote", "--log=app.log", other="/crash")
    assert done.failure["message"].endswith("Oops No such table at line 7")
    assert done.failure["step_log"] == "KeyError: 'ballot'\n" and "KeyError" in done.out


def test_doctor_plays_the_declared_order(runabout, database, make_database):
    database.sql(*TABLES)

    def doctor(app, *flags):
        target = ["--app", app_command("ballot.py", app), "--db", database.url]
        return runabout("doctor", BALLOT, "--journey=vote", *target, *flags)

    with database.unchanged():
        assert "the app wrote to the named data" in doctor("{port} {db}").expect(0).out
        assert "answered 500" in doctor("{port} {db}", "--param=other=/crash").expect(0).out
    other = make_database("sqlite", "other")
    other.sql(*TABLES)
    assert "another database" in doctor("{port} " + shlex.quote(other.location), NO_WAIT).expect(2).out
    database.sql("ALTER TABLE tally DROP COLUMN score")
    assert "no such column: score" in doctor("{port} {db}").expect(2).out
