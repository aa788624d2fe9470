"""The curl script against an app whose ids and nonces differ from the recorded ones."""

import html
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import quote

import pytest

JSON, FORM, HTML = "application/json", "application/x-www-form-urlencoded", "text/html"
UUIDS = [f"{digit * 8}-{digit * 4}-4abc-8def-{digit * 12}" for digit in "1a2b"]
# What the app generates: when the trail is recorded, and when the script runs.
RECORDED = {"id": UUIDS[0], "other": UUIDS[1], "n": "1", "word": "brave-otter", "blob": "bm9uY2U5OQ"}
FRESH = {"id": UUIDS[2], "other": UUIDS[3], "n": "58", "word": "calm-heron", "blob": "a+/9b+Qx=="}


def url_safe(text):
    return quote(text, safe="")


def answer(kind=JSON, body="", **headers):
    return {"Content-Type": kind} | {name.replace("_", "-"): value for name, value in headers.items()}, body


def request(target, kind=JSON, body="", **headers):
    return target, *answer(kind, body, **headers)


# Each gives the answer to POST /posts, and the request that follows it.
CASES = {
    "JSON to path": lambda id, other, **_: (
        answer(body=f'{{"author":{{"id":"{other}"}},"id":"{id}"}}'),
        request(f"/posts/{id}.json?by={other}"),
    ),
    "list to JSON": lambda id, other, **_: (
        answer(body=f'["{other}","{id}"]'),
        request("/pins", body=f'{{"posts":["{id}"],"note":"see\\n{id}"}}'),
    ),
    "counter, beside equal numbers": lambda n, **_: (
        answer(body=f'{{"score":1,"owner_id":1,"id":{n}}}'),
        request(f"/users/1/posts/{n}?page=1", body=f'{{"value":1,"post_id":{n},"user_id":1}}'),
    ),
    "Location": lambda n, **_: (answer(Location=f"http://{n}.example/posts/{n}"), request(f"/posts/{n}/edit")),
    "slug": lambda word, **_: (answer(body=f'{{"slug": "{word}"}}'), request(f"/posts/{word}")),
    "link": lambda blob, n, **_: (
        answer(HTML, f'<a href="/">Top</a><a href="/posts/{n}?a=b&amp;after={url_safe(blob)}">Next</a>'),
        request(f"/posts/{n}?after={url_safe(blob)}", Referer=f"http://app.example/posts/{n}"),
    ),
    "hidden fields": lambda blob, n, **_: (
        answer(HTML, f'<input type=hidden name=lock value="{n}"><input value="{html.escape(blob)}" name=once>'),
        request("/save", FORM, f"lock={n}&count=1&once={url_safe(blob)}"),
    ),
    "header to header": lambda id, blob, **_: (
        answer(ETag=f'W/"{id}"', Replay_Ticket=blob),
        request("/save", If_Match=f'W/"{id}"', X_Ticket=blob),
    ),
    "escaped JSON to XML": lambda id, blob, **_: (
        answer(body=json.dumps({"cursor": blob, "url": f"/posts/{id}"}).replace("/", "\\/")),
        request(f"/feed?cursor={url_safe(blob)}", "text/xml", f"<post>{id}</post>"),
    ),
}


@pytest.fixture
def replayed(runabout):
    """Makes a script of recorded exchanges, runs it, and gives what the app was sent and what the script said."""

    def replay(recorded, fresh_answer):
        runabout(*runabout.scripted([{"name": "a", "fault": "fail"}])).expect(1)
        report = json.loads(runabout.report_file.read_text())
        exchanges = [as_recorded(request("/posts"), recorded[0]), as_recorded(recorded[1], answer())]
        details = [{"shown": [], "no_effect": "", "exchanges": exchanges}]
        report["runs"][0]["failures"][0]["trail"]["details"] = details
        (runabout.folder / "saved.json").write_text(json.dumps(report))
        runabout("report", "saved.json", "--curl", "again.sh").expect(1)
        sent = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                sent.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])).decode()))
                self.send_response(201)
                for name, value in fresh_answer[0].items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(fresh_answer[1].encode())

        with HTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            try:
                done = runabout.shell("bash again.sh", {"BASE_URL": f"http://127.0.0.1:{server.server_port}"})
            finally:
                server.shutdown()
        return sent[-1], done.expect(0).out

    return replay


def as_recorded(sent, answered):
    def message(headers, body):
        return {"headers": [{"name": name, "value": value} for name, value in headers.items()], "body": body}

    return {
        "actor": "",
        "request": {"method": "POST", "url": "http://127.0.0.1:1" + sent[0], "parts": []} | message(*sent[1:]),
        "response": {"status": 201} | message(*answered),
        "seconds": 0,
        "overlaps_previous": False,
    }


@pytest.mark.parametrize("case", CASES)
def test_what_a_response_gave_is_read_anew(replayed, case):
    fresh_answer, (target, headers, body) = CASES[case](**FRESH)
    sent, out = replayed(CASES[case](**RECORDED), fresh_answer)
    assert (sent[0], {name: sent[1][name] for name in headers}, sent[2]) == (target, headers, body)
    assert f"POST {target.partition('?')[0]}" in out


def test_an_id_that_no_longer_comes_is_sent_as_recorded(replayed, runabout):
    sent, out = replayed(CASES["slug"](**RECORDED), answer(body="{}"))
    assert sent[0] == "/posts/brave-otter" and "no longer holds" in out
    subprocess.run(["shellcheck", runabout.folder / "again.sh"], check=True)
