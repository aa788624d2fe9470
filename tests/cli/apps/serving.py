"""What the small apps with a database share. Each is started as `APP.py PORT [DATABASE] [DIRECTORY]`."""

import http.server
import json
import sys
from urllib.parse import unquote, urlsplit

SESSION = {"postgres": "pg_backend_pid()", "mysql": "connection_id()", "sqlite": "0"}


def engine_of(url):
    return urlsplit(url).scheme or "sqlite"


def connect(url):
    """In autocommit. Only the driver that is needed is imported, since an app starts many times in a run."""
    if engine_of(url) == "sqlite":
        import sqlite3

        connection = sqlite3.connect(url, timeout=30, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = OFF")
        return connection
    if engine_of(url) == "postgres":
        import psycopg2

        connection = psycopg2.connect(url, application_name="the app")
        connection.autocommit = True
        return connection
    import pymysql

    parts = urlsplit(url)
    return pymysql.connect(
        host=parts.hostname,
        port=parts.port,
        user=parts.username,
        password=unquote(parts.password),
        database=parts.path[1:],
        autocommit=True,
        init_command="SET sql_mode = concat(@@sql_mode, ',ANSI_QUOTES')",
    )


def query(connection, sql):
    cursor = connection.cursor()
    cursor.execute(sql)
    rows = cursor.fetchall() if cursor.description else []
    return [[bytes(cell) if isinstance(cell, memoryview) else cell for cell in row] for row in rows]


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def body(self):
        return json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")

    def answer(self, status=200, value=None, headers=None):
        body = json.dumps(value, default=str).encode()
        self.send_response(status)
        for name, text in ({"Content-Length": len(body), "Content-Type": "application/json"} | (headers or {})).items():
            self.send_header(name, text)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def serve(handler):
    http.server.ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), handler).serve_forever()
