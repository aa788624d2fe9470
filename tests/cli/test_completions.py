"""The completion scripts, in their shells."""

import os
import pty
import select
import shutil
import subprocess

import pytest
from harness import environment, wait_for


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("re", ["replay", "restore", "report"]),
        ("run journeys.so --sh", ["--shuffles", "--shard", "--shrink-budget"]),
        ("replay --sh", ["--shrink", "--shrink-budget"]),
        ("run --reset r", ["rollback"]),
        ("run jour", []),  # bash then offers files
    ],
)
def test_bash(typed, offered):
    script = """source <(runabout completions bash)
        COMP_WORDS=(runabout "$@") COMP_CWORD=$#; _runabout; echo "${COMPREPLY[@]}" """
    out = subprocess.check_output(["bash", "-c", script, "-", *typed.split()], env=environment(), text=True)
    assert out.split() == offered


@pytest.mark.skipif(not shutil.which("zsh"), reason="there is no zsh")
@pytest.mark.parametrize("typed, completed", [("doc", "doctor"), ("run --shu", "--shuffles"),
                                              ("run --reset ro", "rollback"), ("replay @_run", "@_runabout")])
def test_zsh(runabout, typed, completed):
    runabout.shell("runabout completions zsh >_runabout").expect(0)
    (runabout.folder / ".zshrc").write_text("fpath+=($PWD); autoload compinit; compinit -u -D; PS1=ready:")
    ours, theirs = pty.openpty()
    env = environment({"ZDOTDIR": str(runabout.folder), "TERM": "xterm"})
    shell = subprocess.Popen(
        ["zsh", "-di"], stdin=theirs, stdout=theirs, stderr=theirs, cwd=runabout.folder, env=env, start_new_session=True
    )
    screen = bytearray()

    def shows(text):
        while select.select([ours], [], [], 0)[0]:
            screen.extend(os.read(ours, 4096))
        return text.encode() in screen

    try:
        wait_for(lambda: shows("ready:"))
        os.write(ours, f"runabout {typed}\t\x0c".encode())  # Ctrl-L redraws the line in one piece
        wait_for(lambda: shows(completed))
    finally:
        shell.kill()
        shell.wait()
        os.close(ours)
        os.close(theirs)


def test_another_shell_is_refused(runabout):
    assert "bash and zsh" in runabout("completions", "fish").expect(2).err
