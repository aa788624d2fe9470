"""An app that does next to nothing. Usage: idle_app.py PORT [SECONDS that each request takes]"""

import functools
import itertools
import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DELAY = float(sys.argv[2]) if len(sys.argv) > 2 else 0
SERIAL = itertools.count()


@functools.cache
def body_for(path: str) -> bytes:
    kind, _, size = path[1:].partition("/")
    if kind == "json":
        return json.dumps([{"id": n, "title": "a title"} for n in range(int(size))]).encode()
    if kind == "page":
        inputs = "".join(f'<p><input name="f{n}" value="old">' for n in range(int(size)))
        return f'<h1>Page</h1><form method="post" action="/sink">{inputs}</form>'.encode()
    return b""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if DELAY:
            time.sleep(DELAY)
        body = body_for(self.path) + b"%d" % next(SERIAL) * self.path.startswith("/page")  # so no parse is reused
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))

    do_POST = do_GET


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
