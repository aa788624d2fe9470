"""The report files, as the tools that read them see them."""

import json
import os
import re
import shlex
import subprocess
import sys
from html.parser import HTMLParser
from urllib.parse import parse_qs
from xml.etree import ElementTree

import pytest
from databases import app_command, listening, running_app
from harness import BUILD, PLUGINS, ROOT, SANITIZED, TEST_PLUGINS, Runabout, chromium_command, needs_chromium

ON_GITHUB = {"GITHUB_ACTIONS": "true"}
FORMATS = ["json", "junit", "html", "har", "curl"]
PASSWORD, API_KEY = "tr0ub4dor&<horse>", "keyLeak0123456789"
# Any part that is taken for markup, a command or a control code leaves a trace.
AWKWARD = (
    "</pre><img src=x id=injected>]]>&amp; '\"$(touch ran)`touch ran`\ntouch ran"
    "\n::warning::injected ##[warning]injected\r\x1b[31m\udcff"
)


def writing(prefix):
    return ["--coverage", *(word for name in FORMATS for word in (f"--{name}", f"{prefix}.{name}"))]


class Reported:
    """One failing run on GitHub Actions, with every report written."""

    def __init__(self, folder, *arguments):
        self.runabout, self.folder = Runabout(folder), folder
        self.done = self.runabout("run", *arguments, "--db", "sqlite:app.db", *writing("run"), env=ON_GITHUB).expect(1)
        self.run = json.loads(self["json"])["runs"][0]

    def __getitem__(self, name):
        return (self.folder / f"run.{name}").read_text()


@pytest.fixture(scope="module")
def forum(tmp_path_factory):
    app = "forum-app --port {port} --db {db} --bugs revote"
    return Reported(tmp_path_factory.mktemp("forum"), PLUGINS / "forum.so", "--app", app, "--journey", "voting")


@pytest.fixture(scope="module")
def gossip(tmp_path_factory):
    values = {"name": AWKWARD.removesuffix("\udcff"), "text": AWKWARD, "password": PASSWORD, "badge": API_KEY}
    parameters = [f"--param={key}={value}" for key, value in values.items()]
    arguments = [TEST_PLUGINS / "gossip.so", "--app", app_command("gossip.py"), "--verbose", *parameters]
    return Reported(tmp_path_factory.mktemp("gossip"), *arguments)


# The attributes that Jenkins' xUnit plugin allows, of those that runabout has a use for.
JUNIT_ATTRIBUTES = {
    "testsuites": {"name", "tests", "failures", "errors", "time"},
    "testsuite": {"name", "tests", "failures", "errors", "time", "file"},
    "properties": set(),
    "property": {"name", "value"},
    "testcase": {"name", "classname", "time"},
    "failure": {"type", "message"},
    "error": {"type", "message"},
    "system-out": set(),
}


def junit(path):
    subprocess.run(["xmllint", "--noout", path], check=True)
    root = ElementTree.parse(path).getroot()
    for element in root.iter():
        assert set(element.attrib) <= JUNIT_ATTRIBUTES[element.tag]
    return root


class Page(HTMLParser):
    """The document that Chromium builds."""

    def __init__(self, path):
        super().__init__()
        self.elements, self.text = [], ""
        command = [*chromium_command(path.parent), "--dump-dom", path.as_uri()]
        self.feed(subprocess.check_output(command, text=True, timeout=120))

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_junit_has_the_failure_at_its_line_and_counts_checks(forum):
    suites = junit(forum.folder / "run.junit")
    [case] = suites.iter("testcase")
    assert (suites.get("tests"), suites.get("failures"), suites.get("errors")) == ("1", "1", "0")
    assert int(suites.find(".//property[@name='assertions']").get("value")) == forum.run["checks"] > 0
    assert suites[0].get("file").endswith("forum/journeys.cpp")
    source = (ROOT / "sample-plugins/forum/journeys.cpp").read_text().splitlines()
    line = re.search(r"journeys.cpp:(\d+)", case.find("failure").text)[1]
    assert "cached_column_matches" in source[int(line) - 1]
    assert "PUT /posts/1/vote" in case.find("failure").text


def test_junit_tells_a_pass_from_an_error(runabout):
    runabout("run", PLUGINS / "starter.so", "--junit", "passed.xml").expect(0)
    [case] = junit(runabout.folder / "passed.xml").iter("testcase")
    assert (case.get("name"), len(case)) == ("shopping", 0)
    runabout("run", "absent.so", "--junit", "error.xml").expect(2)
    assert junit(runabout.folder / "error.xml").find(".//error").get("type") == "bad_plugin"


@pytest.mark.parametrize("other", ["out", "./folder/../out", "link"])
def test_two_reports_cannot_name_one_file(runabout, other):
    (runabout.folder / "link").symlink_to("out")
    done = runabout("run", PLUGINS / "starter.so", "--json", "out", "--html", other).expect(2)
    assert "--json and --html name the same file" in done.err
    assert not done.out and not (runabout.folder / "out").exists()


@pytest.mark.skipif(SANITIZED, reason="the sanitizer reserves more than any cap")
@pytest.mark.parametrize("size, message", [(1025, "larger than the limit of 1024 MiB"), (1024, "limit is 1024 MiB")])
def test_a_report_too_large_to_read_names_the_limit(runabout, size, message):
    with open(runabout.folder / "large.json", "w") as file:
        file.truncate(size << 20)
    assert message in runabout.shell("ulimit -v 1000000; runabout report large.json").expect(2).err


@pytest.mark.skipif(SANITIZED, reason="the sanitizer reserves more than any cap")
@pytest.mark.parametrize("size, message", [(63, "answered 500"), (65, "passed the limit of 64 MiB")])
def test_a_response_near_its_limit_is_reported_within_2_gb(runabout, size, message):
    command = [sys.executable, ROOT / "tests/cli/apps/flood.py", "{port}"]
    with listening(runabout.folder, command) as url:
        run = f"run {TEST_PLUGINS}/web.so --journey 'one request' --param path=/{size} --base-url {url} --reset none"
        done = runabout.shell(f"ulimit -v 2000000; runabout {run} --no-shrink {shlex.join(writing('run'))}")
    assert message in done.expect(1).out
    assert (runabout.folder / "run.json").stat().st_size < 10 << 20


def test_an_annotation_points_at_the_journey_and_only_on_github(forum):
    line = forum.run["failures"][0]["place"]["line"]
    annotation = rf"^::error file=\S*journeys.cpp,line={line},title=voting::.*posts.score.*%0A"
    assert re.search(annotation, forum.done.out, re.M)
    assert "::error" not in forum.runabout("report", "run.json").expect(1).out


@needs_chromium
def test_the_page_shows_the_trail_its_requests_and_rows_and_fetches_nothing(forum):
    page = Page(forum.folder / "run.html")
    assert page.elements.count(("li", {"class": "failing"})) == 1
    for text in ("posts.score matches its source", "found community", "PUT /posts/1/vote", "Changed rows of votes"):
        assert text in page.text
    assert {"del", "ins", "details"} <= {tag for tag, _ in page.elements}
    assert not any(tag in ("script", "link") or "src" in attributes for tag, attributes in page.elements)


def test_the_archive_holds_the_shrunk_trails_requests(forum):
    log = json.loads(forum["har"])["log"]
    assert log["version"] == "1.2"
    assert {entry["pageref"] for entry in log["entries"]} == {log["pages"][0]["id"]}
    exchanges = [(entry["request"]["method"], entry["response"]["status"]) for entry in log["entries"]]
    assert exchanges == [("POST", 201), ("POST", 201), ("POST", 204), ("PUT", 204), ("PUT", 204)]
    assert json.loads(log["entries"][0]["request"]["postData"]["text"]) == {"name": "Gardening"}


def as_saved(text):
    """JSON holds a message's stray byte as U+FFFD, where the first reports spell it out."""
    return " ".join(re.sub(r"\\+xff", "\ufffd", text).split())


@pytest.mark.parametrize("name", ["forum", "gossip"])
def test_saved_json_gives_the_same_reports(request, name):
    reported = request.getfixturevalue(name)
    again = reported.runabout("report", "run.json", *writing("again"), env=ON_GITHUB).expect(1)
    assert as_saved(reported.done.out).startswith(as_saved(again.out).partition("Replay it")[0])
    for each in FORMATS:
        assert as_saved((reported.folder / f"again.{each}").read_text()) == as_saved(reported[each]), each


@pytest.mark.parametrize("bugs, drifted", [("revote", "1"), ("none", "0")])
def test_the_curl_script_shows_the_bug_on_a_fresh_forum(forum, runabout, bugs, drifted):
    command = [BUILD / "bin/forum-app", "--port", "{port}", "--db", "fresh.db", "--bugs", bugs]
    with listening(runabout.folder, command) as url:
        out = runabout.shell(f"bash {forum.folder}/run.curl", {"BASE_URL": url}).expect(0).out
    assert "posts.score matches its source" in out
    query = "SELECT score <> (SELECT sum(value) FROM votes) FROM posts"
    assert runabout.shell(f"sqlite3 fresh.db '{query}'").out.strip() == drifted


def test_no_output_holds_a_secret(gossip):
    failure = gossip.run["failures"][0]
    assert "logged: " in failure["app_log"] and "answered: " in failure["message"]
    assert "api_token" in json.dumps(failure["changes"])

    outputs = {name: gossip[name] for name in FORMATS} | {"stdout": gossip.done.out, "stderr": gossip.done.err}
    outputs |= {path.name: path.read_text() for path in gossip.folder.glob(".runabout/*/*.json")}
    for name, text in outputs.items():
        assert not re.findall(r".{0,40}(?:tr0ub4dor|Leak)", text), name
    assert "{{SECRET_" in gossip.done.out


def test_awkward_text_stays_text_on_the_console_and_in_annotations(gossip):
    for text in (gossip.done.out, gossip.done.err):
        assert not re.search(r"[\x00-\x09\x0b-\x1f]", text)
        assert not re.search(r"^\s*::(?!error )|##\[", text, re.M)
    assert r"\x1b[31m" in gossip.done.out


def test_awkward_text_stays_text_in_xml_and_har(gossip):
    [case] = junit(gossip.folder / "run.junit").iter("testcase")
    assert "</pre><img src=x id=injected>]]>&amp;" in case.get("name")
    sent = json.loads(gossip["har"])["log"]["entries"][-1]["request"]["postData"]["text"]
    assert parse_qs(sent, errors="surrogateescape")["body"] == [AWKWARD]


@needs_chromium
def test_awkward_text_stays_text_in_the_page(gossip):
    page = Page(gossip.folder / "run.html")
    assert "</pre><img src=x id=injected>]]>&amp;" in page.text
    assert "img" not in {tag for tag, _ in page.elements}


def test_the_curl_script_logs_in_afresh_with_secrets_from_the_environment(gossip, runabout):
    script = gossip.folder / "run.curl"
    subprocess.run(["shellcheck", "--severity=warning", script], check=True)
    names = set(re.findall(r"^#.*\b(SECRET_\w+)", gossip["curl"].partition("\n\n")[0], re.M))
    secrets = {name: PASSWORD if "PASSWORD" in name else API_KEY for name in names}

    with running_app(runabout.folder, "gossip.py", "app.db") as url:
        assert "SECRET_" in runabout.shell(f"bash {script}", {"BASE_URL": url}).expect(2).err
        out = runabout.shell(f"bash {script}", {"BASE_URL": url} | secrets).expect(0).out
    assert "\x1b" not in out
    assert not (runabout.folder / "ran").exists()
    stored = runabout.shell("sqlite3 app.db 'SELECT hex(body) FROM notes'").out.split()
    assert [bytes.fromhex(row).decode() for row in stored] == [os.fsencode(AWKWARD).decode("latin-1")] * 2


def test_the_replay_command_can_be_pasted(gossip):
    command = re.search(r"Replay it:\n(.*)", gossip.done.out)[1]
    secrets = {name: PASSWORD if "PASSWORD" in name else API_KEY for name in re.findall(r"SECRET_\w+", command)}
    assert "answered: " in gossip.runabout.shell(shlex.join(["bash", "-c", command]), secrets).expect(1).out
    assert not (gossip.folder / "ran").exists()
