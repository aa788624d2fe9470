"""Runs the built binary as a user would."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RUNABOUT_BUILD", ROOT / "build"))
BINARY = BUILD / "bin/runabout"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "runabout"  # where ./dev installs
SANITIZED = "ASAN_OPTIONS" in os.environ
PLUGINS = BUILD / "plugins"
TEST_PLUGINS = BUILD / "tests/plugins"
SCRIPTED = PLUGINS / "scripted.so"
WEB_APP = shlex.join([sys.executable, str(ROOT / "tests/cli/apps/web.py")]) + " {port} {db}"


def as_parameters(values):
    return [word for key, value in values.items() for word in ("--param", f"{key}={value}")]


def wait_for(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the awaited condition never held"
        time.sleep(0.01)
    return value


needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium")


def chromium_command(folder):
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync""".split()
    return ["chromium", *flags, *["--no-sandbox"] * (os.geteuid() == 0), f"--user-data-dir={folder / 'profile'}"]


def make_certificate(folder):
    """Writes cert.pem for 127.0.0.1, and both.pem, which has the key too."""
    subprocess.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem && cat cert.pem key.pem > both.pem",
        shell=True,
        check=True,
        cwd=folder,
        capture_output=True,
    )


def environment(extra=None):
    """Ours, without what would change a run, and with the binary on PATH."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("RUNABOUT_", "GITHUB_"))}
    return kept | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}"} | (extra or {})


class Finished:
    """A command that has ended, and its JSON report if it wrote one."""

    def __init__(self, code, out, err, report):
        self.code, self.out, self.err, self.report = code, out, err, report

    def __repr__(self):
        return f"exit {self.code}\n--- stdout\n{self.out}\n--- stderr\n{self.err}"

    def expect(self, code):
        assert self.code == code, self
        return self

    @property
    def run(self):
        return self.report["runs"][0]

    @property
    def failure(self):
        assert self.code == 1 and self.run["failures"], self
        return self.run["failures"][0]

    @property
    def steps(self):
        """The names in the shrunk trail."""
        return [entry[1] for entry in self.failure["artifact"]["steps"]]

    @property
    def error(self):
        errors = [self.report["error"], *(run["error"] for run in self.report["runs"])]
        assert any(errors), self
        return next(filter(None, errors))


class Runabout:
    """Call it with the arguments. `run` and `replay` also write a JSON report."""

    def __init__(self, folder):
        self.folder = folder
        self.report_file = folder / "report.json"

    def start(self, *arguments, env=None, cwd=None, **options):
        words = [str(argument) for argument in arguments]
        self.report_file.unlink(missing_ok=True)
        if words[:1] in (["run"], ["replay"]) and "--json" not in words:
            words += ["--json", str(self.report_file)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "errors": "replace"} | options
        return subprocess.Popen([BINARY, *words], cwd=cwd or self.folder, env=environment(env), **options)

    def finish(self, process, timeout=120):
        try:
            out, err = process.communicate(timeout=timeout)
        finally:
            process.kill()
        report = json.loads(self.report_file.read_text()) if self.report_file.exists() else None
        return Finished(process.returncode, out, err, report)

    def __call__(self, *arguments, timeout=120, **options):
        return self.finish(self.start(*arguments, **options), timeout)

    def scripted(self, steps, invariants=None, name="journey"):
        """Writes a script, and gives the arguments that run it."""
        checks = [{"name": title, "sql": sql} for title, sql in (invariants or {}).items()]
        (self.folder / "script.json").write_text(json.dumps({"name": name, "steps": steps, "invariants": checks}))
        return ["run", SCRIPTED, "--param", "script=script.json"]

    def shell(self, line, env=None):
        """Runs a command as pasted from the output."""
        done = subprocess.run(
            line, shell=True, cwd=self.folder, env=environment(env), capture_output=True, errors="replace", timeout=120
        )
        return Finished(done.returncode, done.stdout, done.stderr, None)
