"""The C ABI serves a language that shares no header with it."""

import shutil
import subprocess

import pytest
from harness import ROOT


@pytest.mark.skipif(not shutil.which("rustc"), reason="there is no rustc")
def test_a_rust_plugin_finds_shrinks_and_replays_its_bug(runabout):
    source = ROOT / "sample-plugins/rust/turnstile.rs"
    build = ["rustc", "--edition", "2021", "--crate-type", "cdylib", "-D", "warnings", source, "-o", "turnstile.so"]
    subprocess.run(build, cwd=runabout.folder, check=True)

    runabout("run", "turnstile.so", "--shuffles", 0).expect(0)
    found = runabout("run", "turnstile.so", "--shuffles", 50)
    assert found.steps == ["pay", "pay"]
    assert "a coin bought nothing" in found.out and "turnstile.rs:" in found.out
    assert runabout("replay", "@" + found.failure["file"]).failure["name"] == "no coin is lost"
