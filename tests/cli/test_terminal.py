"""Colour and the live line on a terminal, and plain lines anywhere else."""

import contextlib
import fcntl
import os
import pty
import re
import select
import signal
import struct
import termios
import time

import pytest
from harness import PLUGINS

FAILING = ["run", PLUGINS / "plain-c.so", "--param", "bug=1", "--shuffles", 50]
ENDLESS = ["run", PLUGINS / "starter.so", "--time-limit", "1h"]
COLOUR = re.compile(r"\x1b\[[\d;]*m")
ERASE = "\r\x1b[K"


def on_terminal(runabout, arguments, env=None, until=None, columns=80, streams=("stdout", "stderr")):
    """What the terminal received, and how the command ended. It is interrupted once `until` has matched."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    env = {"TERM": "xterm", "NO_COLOR": ""} | (env or {})
    process = runabout.start(*arguments, env=env, **dict.fromkeys(streams, theirs))
    os.close(theirs)
    screen, deadline = "", time.monotonic() + 60
    with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):  # EIO is a terminal's end
        while time.monotonic() < deadline and select.select([terminal], [], [], 60)[0]:
            screen += terminal.read(4096).decode()
            if until and re.search(until, screen):
                process.send_signal(signal.SIGINT)
                until = None
    return screen, runabout.finish(process, timeout=10)


def test_a_terminal_gets_the_same_text_in_colour(runabout):
    screen, _ = on_terminal(runabout, FAILING, streams=["stdout"])
    piped = runabout(*FAILING).expect(1)
    assert COLOUR.search(screen)
    assert COLOUR.sub("", screen).splitlines()[1:] == piped.out.splitlines()[1:]
    assert not re.search("[\x1b\r]", piped.out + piped.err)


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "dumb"}], ids=str)
def test_colour_can_be_refused(runabout, env):
    screen, _ = on_terminal(runabout, FAILING, env)
    assert "failure:" in screen and not COLOUR.search(screen)


def test_the_live_line_counts_down_and_makes_way_for_the_result(runabout):
    live = r"shopping: \d+ trails?, [\d.]+ a second, [^\r]+ left"
    screen, done = on_terminal(runabout, ENDLESS, {"NO_COLOR": "1"}, until=live)
    *updates, result = screen.split(ERASE)
    assert done.code == 130
    assert not any("\n" in update for update in updates)
    assert result.startswith("interrupted  shopping")


def test_the_live_line_fits_a_narrow_terminal_and_stays_out_of_stdout(runabout):
    screen, done = on_terminal(runabout, ENDLESS, until=r"shopping: \d", columns=24, streams=["stderr"])
    assert max(map(len, screen.split(ERASE))) < 24
    assert "shopping" in done.out and "\x1b" not in done.out


def test_shrinking_has_a_live_line_too(runabout):
    slow = [*FAILING, "--after-reset", "sleep 0.15"]
    screen, _ = on_terminal(runabout, slow, until=r"stock: shrinking, \d+ steps? after \d+ replay")
    assert "stock: shrinking" in screen


def test_a_pipe_gets_no_live_line(runabout):
    done = runabout("run", PLUGINS / "starter.so", "--time-limit", "300ms").expect(0)
    assert done.err == "" and len(done.out.splitlines()) == 1
