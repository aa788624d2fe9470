"""Requests, actors and forms. The journeys of tests/plugins/web.cpp make most of the assertions."""

import re

import pytest
from harness import TEST_PLUGINS, WEB_APP, make_certificate


def requests_seen(runabout):
    return (runabout.folder / "requests.log").read_text().splitlines()


@pytest.mark.parametrize("name", ["requests", "actors"])
def test_what_the_app_receives(web, runabout, name):
    done = web(name, "--shuffles=3").expect(0)
    assert done.run["checks"] > 40 and done.run["requests"] == len(requests_seen(runabout))


@pytest.mark.parametrize("source", ["input", "meta", "cookie"])
def test_forms_and_csrf_tokens(web, source):
    web("forms", "--shuffles=3", source=source).expect(0)


def test_a_login_from_the_set_up_serves_every_trail(web, runabout):
    web("saved login", "--shuffles=5").expect(0)
    assert requests_seen(runabout).count("POST /login") == 1


def test_a_login_in_a_trail_ends_with_it(web, runabout):
    web("one request", "--shuffles=4", path="/echo", actor="ana").expect(0)
    assert requests_seen(runabout).count("POST /login") == 5


def test_a_failed_login_is_named_without_its_password(web):
    done = web("one request", path="/echo", actor="ana", password="not-the-one").expect(1)
    assert '"ana" could not log in' in done.out and "not-the-one" not in done.out + done.err + str(done.report)


def test_judges_decide_what_has_no_effect(web):
    table = web("judged", "--shuffles=0", "--coverage").expect(0).out
    for row in [
        r"error box +1 +1 +0 +200 \(1\) +Title cannot be blank",
        r"busy +1 +1 +0 +503 \(1\) +busy",
        r"allowed +1 +1 +0 +500 \(1\)",
        r"missing +1 +1 +1 +404 \(1\)",
        r"forbidden +1 +1 +0 +403 \(1\)",
        r"mixed +1 +1 +1 ",
    ]:
        assert re.search(row, table), table


def test_a_failure_shows_the_validation_error(web):
    assert "rejected: Title cannot be blank" in web("judged", insist="yes").failure["message"]


@pytest.mark.parametrize(
    "path, ending",
    [
        ("/status/422", "/status/422 answered 422: the start of the body"),
        ("/redirect/302?/there", "answered 302, redirecting to /there"),
    ],
)
def test_a_failure_ends_with_the_last_response(web, path, ending):
    message = web("one request", path=path).failure["message"]
    assert message.endswith(ending) and "last response: POST http://127.0.0.1:" in message


def test_a_response_may_hold_any_bytes(web):
    assert "\x1b" not in web("one request", path="/bytes").expect(1).out


@pytest.mark.parametrize(
    "parameters, fragment",
    [
        ({"path": "/echo", "actor": "anna"}, 'The known ones are "ana"'),
        ({"path": "/echo", "note": "a\r\nX-Admin: 1"}, "line break"),
        ({"path": "http://localhost:1/echo"}, "not on the app's origin"),
    ],
)
def test_a_request_that_must_not_go_out(web, runabout, parameters, fragment):
    assert fragment in web("one request", **parameters).expect(2).err
    assert "POST /echo" not in requests_seen(runabout)


def test_requests_need_a_reset(runabout):
    arguments = ["run", TEST_PLUGINS / "web.so", "--journey=requests", "--app", WEB_APP.replace("{db}", "unused")]
    assert all(choice in runabout(*arguments).expect(2).err for choice in ["--db", "--restart-app", "--reset none"])
    runabout(*arguments, "--reset=none").expect(0)


def test_https_is_verified(web, runabout):
    make_certificate(runabout.folder)
    flags = ["--app", WEB_APP + " both.pem", "--base-url", "https://127.0.0.1:{port}", "--shuffles=1"]
    assert "--ca-cert" in web("one request", *flags, path="/echo").expect(3).err
    web("one request", *flags, "--ca-cert=cert.pem", path="/echo").expect(0)


def test_an_app_that_does_not_start_is_an_error_with_its_output(web):
    done = web("requests", "--app", "echo no such port {port}; exit 4").expect(3)
    assert "status 4" in done.err and "no such port" in done.err
    assert "--ready-timeout" in web("requests", "--ready=/status/503", "--ready-timeout=1s").expect(3).err
