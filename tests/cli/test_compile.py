"""A source file given as the plugin. Most cases are in C, which compiles in a moment."""

import os

import pytest

JOURNEY = """
#include <runabout/runabout.h>
#include "the name.h"
static runabout_status act(runabout_context context, void* data) { return RUNABOUT_OK; }
static runabout_status declare(const runabout_host* host, runabout_context context) {
  runabout_journey journey = {.struct_size = sizeof journey, .name = RUNABOUT_STR(NAME)};
  runabout_step step = {
      .struct_size = sizeof step, .name = RUNABOUT_STR("act"), .min = 1, .max = 1, .weight = 1, .run = {act}};
  host->add_journey(context, &journey);
  return host->add_step(context, &step);
}
const runabout_plugin* runabout_entry(void) {
  static const runabout_plugin plugin = {sizeof plugin, RUNABOUT_ABI_VERSION, declare};
  return &plugin;
}
"""


class Project:
    """A journey that takes its name from a header, and a compiler that counts its calls."""

    def __init__(self, runabout):
        self.runabout, self.folder = runabout, runabout.folder
        (self.folder / "journey.c").write_text(JOURNEY)
        (self.folder / "calls").touch()
        self.name_it("first")
        self.env = {"XDG_CACHE_HOME": str(self.folder / "cache"), "CC": "echo >>calls; cc"}

    def name_it(self, name):
        (self.folder / "the name.h").write_text(f'#ifndef NAME\n#define NAME "{name}"\n#endif\n')

    def run(self, *source, **env):
        return self.runabout("run", *(source or ["journey.c"]), env=self.env | env)

    def name(self, *source, **env):
        return self.run(*source, **env).expect(0).run["journeys"][0]

    @property
    def compilations(self):
        return (self.folder / "calls").stat().st_size


@pytest.fixture
def project(runabout):
    return Project(runabout)


def test_an_unchanged_source_is_compiled_once_for_all_commands(project):
    assert project.name() == project.name() == "first"
    for command in ("list", "doctor"):
        project.runabout(command, "journey.c", env=project.env).expect(0)
    assert project.compilations == 1
    assert not (project.folder / ".runabout").exists()


def test_an_edited_header_counts_even_with_its_size_and_time_unchanged(project):
    project.name()
    header = project.folder / "the name.h"
    before = header.stat()
    project.name_it("other")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.name() == "other"
    project.name_it("first")
    assert (project.name(), project.compilations) == ("first", 2)


def test_a_header_saved_during_the_compilation_is_not_taken_as_compiled(project):
    script = project.folder / "compile-then-edit"
    script.write_text("cc \"$@\" && echo '#define NAME \"edited\"' >'the name.h'")
    assert project.name(CC=f"sh {script.name}") == "first"
    assert project.name(CC=f"sh {script.name}") == "edited"


def test_flags_reach_the_compiler_and_count(project):
    project.name()
    assert project.name(CFLAGS="-DNAME='\"flagged\"'") == "flagged"


def test_a_compiler_error_is_shown_as_it_is_and_never_hidden_by_the_cache(project):
    project.name()
    (project.folder / "the name.h").write_text("#error not today\n")
    for _ in range(2):
        done = project.run().expect(2)
        assert "the name.h:1:2: error: #error not today" in done.err
        assert (done.error["code"], done.out) == ("compile_failed", "")


@pytest.mark.parametrize("name", ["a b's $(touch ran) #1.c", "@options.c"])
def test_a_file_name_stays_text(project, name):
    (project.folder / "journey.c").rename(project.folder / name)
    assert project.name(name) == project.name(name) == "first"
    assert project.compilations == 1
    assert not (project.folder / "ran").exists()


def test_a_missing_source_or_compiler_names_the_fix(project):
    assert "runabout init" in project.run("absent.cpp").expect(2).err
    assert "name one in CC" in project.run(CC="no-such-compiler").expect(3).err


def test_a_source_that_is_no_plugin_is_named_as_the_user_knows_it(project):
    (project.folder / "empty.c").touch()
    assert "the plugin empty.c: it is not a runabout plugin" in project.run("empty.c").expect(2).err


def test_without_a_home_the_cache_is_in_the_project(project):
    assert project.name(XDG_CACHE_HOME="", HOME="/dev/null") == "first"
    assert list(project.folder.glob(".runabout/plugins/*.so"))


def test_objects_that_go_unused_are_dropped(project):
    project.name()
    [old] = project.folder.glob("cache/runabout/plugins/*.so")
    os.utime(old, (0, 0))
    project.name_it("other")
    project.name()
    assert not old.exists()
