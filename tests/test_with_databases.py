"""with-databases.sh ends, and leaves nothing behind, when a server does not start."""

import os
import subprocess
import tempfile
from pathlib import Path

from databases import processes_in
from harness import ROOT


def test_a_server_that_does_not_start_is_named_with_its_log():
    with tempfile.TemporaryDirectory() as name:  # unlike pytest's, it can be opened to the servers' user
        folder = Path(name)
        folder.chmod(0o755)
        fakes = {"mariadb-install-db": "", "mariadbd": "echo no space left; exit 1"}
        for program, script in fakes.items():
            (folder / program).write_text(f"#!/bin/sh\n{script}\n")
            (folder / program).chmod(0o755)
        env = os.environ | {"PATH": f"{folder}:{os.environ['PATH']}", "TMPDIR": name}
        command = [ROOT / "tests/with-databases.sh", "true"]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
        assert done.returncode == 3 and "mysql did not start:\nno space left" in done.stderr
        assert set(os.listdir(folder)) == set(fakes) and not processes_in(folder)
