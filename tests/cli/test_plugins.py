"""Files that are no plugin, and plugins that break the rules."""

import subprocess

import pytest
from harness import TEST_PLUGINS

FROZEN = TEST_PLUGINS / "frozen.so"


def test_a_plugin_built_against_the_first_header_still_works(runabout):
    assert runabout("run", FROZEN).failure["artifact"]["steps"] == [[None, "count", run, [0]] for run in (1, 2, 3)]


@pytest.mark.parametrize(
    "spoil, fragment",
    [
        (lambda whole: b"", "not a shared object"),
        (lambda whole: b"#!/bin/sh\n" * 20, "not a shared object"),
        (lambda whole: whole[:40], "truncated"),
        (lambda whole: whole[:1000], "truncated"),
        (lambda whole: whole[:9000], "truncated"),
        (lambda whole: whole[:18] + b"\x08\x00" + whole[20:], "another architecture"),
    ],
)
def test_a_spoilt_file(runabout, spoil, fragment):
    (runabout.folder / "plugin.so").write_bytes(spoil(FROZEN.read_bytes()))
    assert fragment in runabout("run", "plugin.so").expect(2).err


def test_a_missing_file(runabout):
    assert "no such file" in runabout("run", "plugin.so").expect(2).err


@pytest.mark.parametrize(
    "source, fragment",
    [
        ("int other;", "does not export runabout_entry"),
        ("void *absent(void); void *runabout_entry(void) { return absent(); }", "undefined symbol: absent"),
    ],
)
def test_a_library_that_is_no_plugin(runabout, source, fragment):
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-", "-o", runabout.folder / "plugin.so"], input=source, text=True, check=True
    )
    assert fragment in runabout("run", "plugin.so").expect(2).err


@pytest.mark.parametrize(
    "misuse, fragment",
    [
        ("future version", "ABI version 99, and this runabout supports version 1"),
        ("null plugin", "returned a null pointer"),
        ("crash while loading", "killed by SIGSEGV in loading"),
        ("exit while loading", "exited with status 0 in loading"),
        ("no journey", "declares no journey"),
        ("step first", "call add_journey first"),
        ("small struct", "struct_size is 8"),
        ("no callback", "callback is a null pointer"),
        ("draw while declaring", "`draw`: it cannot be called in loading"),
        ("draw in when", "`draw`: it cannot be called in a precondition"),
        ("late declaration", "`add_journey`: it cannot be called in a step"),
        ("null result", "`draw`: it was given a null pointer"),
        ("null text", "`noop`: it was given a null pointer"),
        ("null request", "`send`: it was given a null pointer"),
        ("kept handle", "handle is stale"),
        ("unknown kind", "unknown kind 99"),
        ("endless value", "nested more than"),
        ("proceed in a step", "only a hook"),
        ("odd status", "returned 7"),
    ],
)
def test_misuse_of_the_abi_is_named(runabout, misuse, fragment):
    assert fragment in runabout("run", TEST_PLUGINS / "misuse.so", env={"MISUSE": misuse}).expect(2).err


def test_a_failure_stands_even_if_the_plugin_ignores_it(runabout):
    assert (
        runabout("run", TEST_PLUGINS / "misuse.so", env={"MISUSE": "ignored failure"}).failure["message"] == "it failed"
    )


def test_a_plugin_that_closes_our_descriptors_has_crashed(journey):
    assert journey("mistakes", mistake="close descriptors").code in (1, 3)


def test_what_a_plugin_prints_stays_out_of_the_results(journey):
    done = journey("checks", "--shuffles=0", "--json=/dev/stdout").expect(0)
    assert "> act" in done.err and "> act" not in done.out
