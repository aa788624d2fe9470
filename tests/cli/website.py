"""A site in the test's own process, which serves fixed answers and keeps what it was sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from harness import TEST_PLUGINS, as_parameters


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        line = f"{self.command} {self.path}"
        self.server.requests.append(SimpleNamespace(line=line, headers=self.headers, body=body))
        answer = self.server.answers.get(line, "")
        status, body, headers = answer if isinstance(answer, tuple) else (200, answer, {})
        body = body if isinstance(body, bytes) else body.encode()
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Website(ThreadingHTTPServer):
    """`answers` has a page, or (status, body, headers), under keys such as "GET /path"."""

    request_queue_size = 64

    def __init__(self, runabout):
        super().__init__(("127.0.0.1", 0), Handler)
        self.runabout, self.answers, self.requests = runabout, {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"

    @property
    def lines(self):
        return [request.line for request in self.requests]

    def play(self, *moves, base="", **parameters):
        """Plays "moves" of tests/plugins/browsing.cpp once."""
        self.requests.clear()
        flags = ["--journey=moves", "--base-url", self.url + base, "--reset=none", "--shuffles=0"]
        parameters = as_parameters(parameters | {"moves": json.dumps(moves)})
        return self.runabout("run", TEST_PLUGINS / "browsing.so", *flags, *parameters)


def redirect(location, status=302):
    return status, "", {"Location": location}


@pytest.fixture
def website(runabout):
    with Website(runabout) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
