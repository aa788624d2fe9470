"""flood.py PORT: answers /N with status 500 and N MiB of text, and any other path with nothing."""

import sys
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        size = int(self.path[1:]) if self.path[1:].isdigit() else 0
        self.send_response(500 if size else 200)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(b"fifteen bytes & " * (size << 16))

    do_POST = do_GET


HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
