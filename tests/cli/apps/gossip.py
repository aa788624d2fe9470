"""gossip.py PORT DB: repeats every secret and every text in its pages, rows and log, and fails on a second note."""

import secrets
import sqlite3
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

PASSWORD = "tr0ub4dor&<horse>"
# They differ in each process, so that a script cannot get by on the recorded ones.
CSRF, SESSION, MINTED = (f"{kind}Leak{secrets.token_hex(8)}" for kind in ("csrf", "session", "minted"))

db = sqlite3.connect(sys.argv[2], isolation_level=None)
db.execute("CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, body, api_token, remark)")


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body.encode("latin-1"))

    def do_GET(self):
        fields = f'<input type="hidden" name="csrf_token" value="{CSRF}"><input name="user"><input name="password">'
        self.answer(200, f'<form method="post" action="/login">{fields}</form>')

    def do_POST(self):
        sent = self.rfile.read(int(self.headers["Content-Length"])).decode("latin-1")
        form = dict(parse_qsl(sent, encoding="latin-1"))
        if self.path == "/login" and (form["csrf_token"], form["password"]) == (CSRF, PASSWORD):
            return self.answer(303, "", Location="/", Set_Cookie=f"sid={SESSION}; HttpOnly")
        if self.path == "/login" or self.headers["Cookie"] != f"sid={SESSION}":
            return self.answer(403, "who are you?")
        row = [form["body"], MINTED, f"by {PASSWORD}"]
        note = db.execute("INSERT INTO notes VALUES (NULL, ?, ?, ?)", row).lastrowid
        gossip = f"{form['body']} from {SESSION} with {PASSWORD} and {self.headers['X-Api-Key']}"
        sys.stderr.buffer.write(f"logged: {gossip}, minting {MINTED}\n".encode("latin-1"))
        sys.stderr.flush()
        self.answer(201 if note == 1 else 500, f"answered: {gossip}")


HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
