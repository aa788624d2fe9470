"""A plugin in C99 is served by runabout.h alone."""

import subprocess

from harness import PLUGINS

PLUGIN = PLUGINS / "plain-c.so"


def test_it_passes_without_the_bug(runabout):
    run = runabout("run", PLUGIN).expect(0).run
    assert (run["trail_count"], run["executions"], run["checks"]) == (11, 33, 33)


def test_the_declared_order_misses_the_bug(runabout):
    runabout("run", PLUGIN, "--param", "bug=1", "--shuffles", 0).expect(0)


def test_the_bug_is_found_shrunk_and_replayed(runabout):
    found = runabout("run", PLUGIN, "--param", "bug=1")
    assert found.failure["name"] == "every item is somewhere"
    assert found.steps == ["order", "ship", "cancel"]
    assert found.failure["artifact"]["steps"][0] == [None, "order", 1, [1]]
    assert "stock.c" in found.out

    replay = ["replay", f"@{found.failure['file']}", PLUGIN, "--param"]
    assert runabout(*replay, "bug=1").steps == found.steps
    runabout(*replay, "bug=0").expect(0)


def test_it_exports_one_symbol_and_needs_no_cxx():
    def inspect(*command):
        return subprocess.run([*command, PLUGIN], check=True, capture_output=True, text=True).stdout

    assert inspect("nm", "--dynamic", "--defined-only", "--format=just-symbols").split() == ["runabout_entry"]
    assert "c++" not in inspect("readelf", "--dynamic")
