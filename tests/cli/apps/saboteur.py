"""Stores a row and a file for each request, and lists the requests in requests.log.

It is told more by faults.json: with that many rows stored it commits the named misdeed, and once that many requests
are listed it stands still until the file `go` exists.
"""

import json
import os
import socket
import struct
import sys
import threading
import time
from pathlib import Path

from serving import SESSION, Handler, connect, engine_of, query, serve

FAULTS = json.loads(Path("faults.json").read_text())
LOG = Path("requests.log")
connection = connect(sys.argv[2])


class Saboteur(Handler):
    def do_GET(self):
        self.loop_on_redirects()

    def do_POST(self):
        ticket = self.body()["ticket"]
        with LOG.open("a") as log:
            log.write(ticket + "\n")
        while len(LOG.read_text().split()) >= FAULTS["requests"] and not Path("go").exists():
            time.sleep(0.01)
        query(connection, f"INSERT INTO notes (body) VALUES ('{ticket}')")
        (Path(sys.argv[3]) / ticket).touch()
        [[rows]] = query(connection, "SELECT count(*) FROM notes WHERE body <> 'found'")
        if FAULTS["misdeed"] and rows == FAULTS["rows"]:
            self.close_connection = True
            return getattr(self, FAULTS["misdeed"])()
        self.answer(value={"rows": rows, "files": len(os.listdir(sys.argv[3])) - 1})

    def reset_connection(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        os.close(self.connection.detach())

    def close_without_notice(self):
        self.answer(value={"rows": FAULTS["rows"], "files": FAULTS["rows"]})

    def stall(self):
        threading.Event().wait()

    def drip(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n")
        while self.wfile.write(b"."):
            time.sleep(0.05)

    def loop_on_redirects(self):
        self.answer(303, headers={"Location": "/again", "Connection": "close"})

    def send_endless_body(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while True:
            self.wfile.write(bytes(1 << 20))


[[session]] = query(connection, f"SELECT {SESSION[engine_of(sys.argv[2])]}")
Path(f"app.{os.getpid()}").write_text(str(session))
serve(Saboteur)
