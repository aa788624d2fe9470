"""Does what actions.json lists for the posted step, as [VERB, ARGUMENT] pairs, and notes it in puppet.log."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from serving import Handler, connect, query, serve

ACTIONS = json.loads(Path("actions.json").read_text())
DATABASE, DIRECTORY = (sys.argv[2:] + ["", ""])[:2]
connection = connect(DATABASE) if DATABASE else None


def shell(line):
    return subprocess.run(["sh", "-ec", line], cwd=DIRECTORY or ".", check=True, capture_output=True, text=True).stdout


def await_file(name):
    Path("waiting").touch()
    while not Path(name).exists():
        time.sleep(0.01)


VERBS = {"sql": lambda sql: query(connection, sql), "sh": shell, "await": await_file}


def perform(step):
    results = [VERBS[verb](argument) for verb, argument in ACTIONS.get(step, [])]
    entry = {"step": step, "results": results, "pid": os.getpid(), "database": DATABASE, "directory": DIRECTORY}
    with open("puppet.log", "a") as log:
        log.write(json.dumps(entry, default=str) + "\n")


class Puppet(Handler):
    def do_POST(self):
        perform(self.body()["step"])
        self.answer()


perform("start")
serve(Puppet)
