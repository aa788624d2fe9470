"""Commands as steps, through plugins/commands.cpp."""

import json
import os
import signal
from xml.etree import ElementTree

import pytest
from databases import NO_WAIT, SERVERS, app_command, on, processes_in
from harness import TEST_PLUGINS, as_parameters, wait_for

PLUGIN = TEST_PLUGINS / "commands.so"
STATELESS = ["--reset", "none", "--shuffles", 0]
WORKER = app_command("catalogue.py", "work {db}")
ALMANAC = app_command("almanac.py", "{port}")
AWKWARD = """it's "$HOME"  `id` $(id) \\ * {db} {port} {}; é\nnext"""


def playing(journey, line="", *values, **parameters):
    numbered = {str(number): value for number, value in enumerate(values, 1)}
    return ["run", PLUGIN, "--journey", journey, *as_parameters({"line": line} | numbered | parameters)]


def commands_of(failure):
    exchanges = [each for step in failure["trail"]["details"] for each in step["exchanges"]]
    return [each for each in exchanges if "command" in each]


@pytest.fixture
def catalogue(database):
    database.sql(
        "CREATE TABLE products (id integer PRIMARY KEY, sold integer)",
        "CREATE TABLE entries (product integer PRIMARY KEY)",
        "CREATE TABLE jobs (id integer PRIMARY KEY, kind varchar(10), product integer)",
        "INSERT INTO products VALUES (1, 0)",
    )
    with database.unchanged():
        yield ["--app", app_command("catalogue.py"), "--db", database.url, NO_WAIT]


@on("sqlite", "postgres")
def test_a_bug_in_the_order_of_jobs_is_found_shrunk_and_replayed_on_copies(runabout, catalogue, tmp_path):
    done = runabout(*playing("queue", WORKER), *catalogue, "--jobs", 2, "--shuffles", 60, "--min-length", 6)
    assert done.steps == ["add", "remove", "work", "work"]
    assert [table["table"] for table in done.failure["changes"]] == ["entries", "jobs"]
    assert "-> exit 0" in done.out and [each["command"]["line"] for each in commands_of(done.failure)] == [WORKER] * 2
    assert "catalogue.py" not in (tmp_path / done.failure["file"]).read_text()
    replayed = runabout("replay", "@" + done.failure["file"], PLUGIN, "--param", "line=" + WORKER, *catalogue)
    assert replayed.failure["name"] == "only products are found"


@on("sqlite")
def test_a_command_that_is_not_told_of_the_copy_is_not_run(runabout, catalogue, tmp_path):
    done = runabout(*playing("queue", "touch ran"), *catalogue).expect(2)
    assert "might change the original" in done.err and not (tmp_path / "ran").exists()


@on("sqlite")
def test_a_worker_that_found_no_job_has_no_effect(runabout, catalogue):
    trail = json.dumps({"seed": 1, "steps": [[None, "work", 1], [None, "add", 1], [None, "work", 2]]})
    run = runabout("replay", trail, *playing("queue", WORKER)[1:], *catalogue).expect(0).run
    [work] = [step for step in run["coverage"]["step_details"] if step["name"] == "work"]
    assert (work["effective"], work["no_effect"]) == (1, {"changed nothing": 1})


def test_commands_that_never_change_anything_tested_nothing_unless_they_only_prepare(runabout, notes):
    flags = [*notes, NO_WAIT, "--shuffles", 0]
    assert runabout(*playing("once", "true"), *flags).expect(2).error["code"] == "unchanged_stores"
    runabout(*playing("once", "true", preparatory="yes"), *flags).expect(0)


def test_a_command_has_the_variables_and_the_folder_of_the_app(runabout, tmp_path):
    project = tmp_path / "project"
    (project / "uploads").mkdir(parents=True)
    app = f"""UPLOADS={{dir}} MODE="a b" {ALMANAC}"""
    (project / "runabout.toml").write_text(f"app = '''{app}'''\ndir = ['uploads']\n")
    line = 'touch "$UPLOADS/new" && test -e {dir}/new && echo "${PWD##*/}" && printenv MODE'
    runabout(*playing("once", line, output="project\na b"), "--config", project / "runabout.toml").expect(0)
    assert not os.listdir(project / "uploads")


@on("sqlite")
def test_what_a_command_sets_off_may_land_late(runabout, catalogue):
    line = ": {db}; curl --noproxy '*' -sf -X POST http://127.0.0.1:{port}/reserve/1"
    journey = [*playing("once", line, never="SELECT id FROM products WHERE sold = -1"), "--shuffles", 0]
    runabout(*journey, *(flag for flag in catalogue if flag != NO_WAIT)).expect(0)


@pytest.mark.parametrize(
    "line", ["printf %s {}", "printf %s '{}'", 'printf %s "{}"', 'printf %s "$(printf %s {})"', "cat <<END\n{}\nEND"]
)
def test_a_value_stays_text_and_the_output_is_given(runabout, line):
    runabout(*playing("once", "echo warning >&2; " + line, AWKWARD, output=AWKWARD), *STATELESS).expect(0)


def test_empty_values_are_words_and_braces_without_values_stay(runabout):
    runabout(*playing("once", "printf '[%s]' {} {} $(({} + 1))", "", "a", 2, output="[][a][3]"), *STATELESS).expect(0)
    runabout(*playing("once", "echo {}", output="{}"), *STATELESS).expect(0)


@pytest.mark.parametrize(
    "line, said",
    [
        ("seq 100; echo broken >&2; exit 3", "exited with status 3:\n$ seq 100; echo broken >&2; exit 3\n86\n"),
        ("echo broken >&2; kill -SEGV $$", "was killed by SIGSEGV"),
        ("echo broken >&2; head -c 70000000 /dev/zero | tr '\\0' x; sleep 600", "printed more than 64 MB"),
    ],
)
def test_a_command_that_fails_fails_the_step_with_the_end_of_its_output(runabout, line, said):
    failure = runabout(*playing("once", line), *STATELESS, "--no-shrink").failure
    assert failure["kind"] == "step" and failure["place"]["file"].endswith("commands.cpp")
    assert said in failure["message"] and failure["message"].endswith("\nbroken")


def test_a_command_that_hangs_times_out_and_none_leaves_a_process(runabout, tmp_path):
    stray = "setsid sleep 600 & echo waiting"
    failure = runabout(*playing("once", stray + "; sleep 600"), *STATELESS, "--step-timeout", "1s").failure
    assert failure["kind"] == "timeout" and failure["message"].endswith("sleep 600\nwaiting")
    assert commands_of(failure)[0]["command"]["status"] is None
    runabout(*playing("once", stray), *STATELESS).expect(0)
    assert not processes_in(tmp_path)


def test_an_interrupted_run_ends_its_command(runabout, tmp_path):
    process = runabout.start(*playing("once", "touch started; sleep 600"), *STATELESS)
    wait_for((tmp_path / "started").exists)
    process.send_signal(signal.SIGINT)
    runabout.finish(process).expect(130)
    wait_for(lambda: not processes_in(tmp_path))


@pytest.mark.parametrize(
    "command, flags, code, said",
    [
        (["touch ran"], [], "no_reset", "the journey runs commands"),
        (["touch ran {db}"], STATELESS, "bad_command", "has {db}, which no --db or --dir gives"),
        (["touch ran {db.pth}"], ["--db", "sqlite:test.db"], "bad_command", 'Did you mean "{db.path}"'),
        (["touch ran {} {}", "one"], STATELESS, "bad_command", 'has 2 "{}" but 1 value'),
        (["touch ran"], ["--db", "sqlite:test.db", "--reset", "rollback"], "bad_command", "use --reset snapshot"),
        ([" "], STATELESS, "bad_command", "is empty"),
    ],
)
def test_a_command_that_is_wrong_or_has_no_reset_is_not_run(runabout, notes, tmp_path, command, flags, code, said):
    error = runabout(*playing("once", *command), *flags).expect(2).error
    assert error["code"] == code and said in error["message"] and not (tmp_path / "ran").exists()


@pytest.mark.parametrize("line, wiring", [("date +%Y", []), ("echo $RUNABOUT_TIME", ["--clock", "header"])])
def test_a_command_has_the_apps_clock(runabout, tmp_path, line, wiring):
    journey = playing("travel", line + "; echo $FAKETIME_SHARED >> shared")
    runabout(*journey, "--app", ALMANAC, *wiring, "--reset", "none", "--shuffles", 1).expect(0)
    assert not {name.lstrip("/") for name in (tmp_path / "shared").read_text().split()} & set(os.listdir("/dev/shm"))


@on(*SERVERS)
def test_a_command_overtakes_a_held_request(runabout, database, request):
    database.allow_triggers()
    catalogue = request.getfixturevalue("catalogue")
    done = runabout(*playing("race", app_command("catalogue.py", "sell {db}")), *catalogue, "--no-shrink")
    assert done.failure["name"] == "both sales count" and "POST /sell/1 -> 200 with $ " in done.out
    assert commands_of(done.failure)[0]["overlaps_previous"]
    assert "status 4" in runabout(*playing("race", ": {db}; exit 4"), *catalogue, "--no-shrink").failure["message"]


def test_every_report_tells_of_a_command_without_its_secrets(runabout, notes, tmp_path):
    line = "printf '<%s>' {db} {} --password {} --token t0ken-given -H 'Authorization: Bearer {}' | tee given; false"
    files = {"html": "r.html", "har": "r.har", "junit": "r.xml", "curl": "r.sh"}
    flags = [word for kind, name in files.items() for word in ("--" + kind, name)]
    done = runabout(*playing("once", line, AWKWARD, "hunter'2", "b3arer-value"), *notes, NO_WAIT, *flags).expect(1)
    texts = {kind: (tmp_path / name).read_text() for kind, name in files.items()}
    for text in [done.out, done.err, json.dumps(done.report), *texts.values()]:
        assert not any(secret in text for secret in ("hunter", "t0ken", "b3arer")), text
    assert "$ printf '<%s>' {db} " in done.out and "printf '&lt;%s&gt;' {db}" in texts["html"]
    assert "--password {} " in done.failure["message"]
    assert json.loads(texts["har"])["log"]["entries"] == []
    assert "exited with status 1" in ElementTree.fromstring(texts["junit"]).find(".//failure").text

    runabout.shell("runabout report report.json --curl again.sh")
    assert (tmp_path / "again.sh").read_text() == texts["curl"]
    secrets = {line.split()[2]: "s e'c" for line in texts["curl"].splitlines() if "reads SECRET" in line}
    assert "APP_DB" in runabout.shell("bash r.sh", secrets).expect(2).err
    assert "-> exit 1\n" in runabout.shell("bash r.sh", secrets | {"APP_DB": "my db"}).expect(0).out
    expected = f"<my db><{AWKWARD}><--password><s e'c><--token><s e'c><-H><Authorization: Bearer s e'c>"
    assert (tmp_path / "given").read_text() == expected


def test_the_curl_script_hands_on_what_a_command_prints_this_time(runabout):
    done = runabout(*playing("hand on"), *STATELESS, "--curl", "r.sh")
    recorded = commands_of(done.failure)[0]["response"]["body"]
    printed = [line[4:] for line in runabout.shell("bash r.sh").expect(0).out.splitlines() if line.startswith("  | ")]
    assert printed[0] != recorded and printed[1] == "used " + printed[0]
