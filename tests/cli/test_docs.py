"""The examples in README.md and docs/ work, and the manual names every flag.

Every `cpp` and `c` block is compiled:

- A block that includes a runabout header is a whole plugin. It is run with no app and no database, and must pass.
  After the line `<!-- needs an app -->` it is only loaded.
- A C++ block with a line that starts with RUNABOUT_JOURNEY or RUNABOUT_PLUGIN stands at file scope.
- Any other block is the body of a function. In C++ it may use `journey`, `ctx` and `response`, or declare its own;
  in C, `host` and `context`. Of the SDK's names, only `Context` needs no `runabout::`.

A page can also be played from top to bottom in an empty folder. A comment on the line before a block asks for that:

- `<!-- file: NAME -->` saves the block under that name. A plugin saved so is left for the page's commands to run.
- `<!-- exit N -->` runs the block's `$ ` lines in a shell, which must exit with N and print the block's other lines.
  There `...` stands for any text, and one duration for any other.
"""

import re
import subprocess
from typing import NamedTuple

import pytest
from harness import ROOT

pytestmark = pytest.mark.usefixtures("private_cache")

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^(?: *<!-- ([^\n]*) -->\n)? *```(\w*)\n(.*?)^ *```$", re.M | re.S)


class Block(NamedTuple):
    page: str
    line: int
    note: str
    language: str
    text: str

    @property
    def is_plugin(self):
        return self.language in ("c", "cpp") and "#include <runabout/" in self.text

    @property
    def source(self):
        """Makes the compiler's messages point into the page."""
        return f'#line {self.line} "{self.page}"\n{self.text}'


def blocks_of(page):
    text = page.read_text()
    for found in FENCED.finditer(text):
        line = text.count("\n", 0, found.start(3)) + 1
        yield Block(str(page.relative_to(ROOT)), line, found[1] or "", found[2], found[3])


BLOCKS = [block for page in PAGES for block in blocks_of(page)]


def cpp_fragment(number, block):
    if re.search(r"^RUNABOUT_(JOURNEY|PLUGIN)", block.text, re.M):
        return f"namespace example_{number} {{\n{block.source}}}\n"
    parameters = "runabout::Journey& journey, Context& ctx, const runabout::Response& response"
    return f"void example_{number}({parameters}) {{{{\n{block.source}}}}}\n"


def c_fragment(number, block):
    parameters = "const runabout_host* host, runabout_context context"
    return f"runabout_status example_{number}({parameters}) {{\n{block.source}return RUNABOUT_OK; }}\n"


@pytest.mark.parametrize(
    "language, compiler, opening, wrap",
    [
        ("cpp", "c++ -xc++ -std=c++20", "#include <runabout/runabout.hpp>\nusing runabout::Context;\n", cpp_fragment),
        ("c", "cc -xc -std=c99", "#include <runabout/runabout.h>\n", c_fragment),
    ],
    ids=["cpp", "c"],
)
def test_fragments_compile(language, compiler, opening, wrap):
    fragments = [block for block in BLOCKS if block.language == language and not block.is_plugin]
    assert fragments
    source = opening + "".join(wrap(number, block) for number, block in enumerate(fragments))
    command = [*compiler.split(), "-fsyntax-only", "-Werror", "-I", ROOT / "plugin-sdk/include", "-"]
    subprocess.run(command, input=source, text=True, cwd=ROOT, check=True)


@pytest.mark.parametrize(
    "block",
    [block for block in BLOCKS if block.is_plugin and not block.note.startswith("file: ")],
    ids=lambda block: f"{block.page}:{block.line}",
)
def test_a_whole_plugin_works(runabout, block):
    source = runabout.folder / f"example.{block.language}"
    source.write_text(block.source)
    assert "warning" not in runabout("list" if block.note == "needs an app" else "run", source).expect(0).err


def as_pattern(shown):
    pattern = ".*".join(map(re.escape, without_durations(shown).split("...")))
    return re.compile(pattern, re.S)


def without_durations(text):
    return re.sub(r"\b[\d.]+ (ms|s)\b", "TIME", text).strip()


@pytest.mark.parametrize("page", sorted({block.page for block in BLOCKS if block.note.startswith("exit ")}))
def test_a_page_plays_as_written(runabout, page):
    for block in (block for block in BLOCKS if block.page == page):
        if block.note.startswith("file: "):
            (runabout.folder / block.note.removeprefix("file: ")).write_text(block.text)
        elif block.note.startswith("exit "):
            commands = re.findall(r"^\$ (.*)", block.text, re.M)
            done = runabout.shell("\n".join(["set -e", *commands])).expect(int(block.note.removeprefix("exit ")))
            shown = re.sub(r"^\$ .*\n", "", block.text, flags=re.M)
            assert as_pattern(shown).fullmatch(without_durations(done.out)), f"{page}:{block.line}\n{done}"


def rendered(man_page):
    done = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", man_page], capture_output=True, text=True, check=True
    )
    assert done.stderr == ""
    return done.stdout


def example_in(man_page, section):
    return re.search(rf"^{section}\n(.*?)^\S", rendered(ROOT / "man" / man_page), re.M | re.S)[1]


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def test_the_manual_has_every_command_and_flag_and_no_other(runabout):
    overview = runabout("--help").out
    commands = re.findall(r"^  ([a-z]+)  ", overview, re.M)
    assert "doctor" in commands
    helps = overview + "".join(runabout(command, "--help").expect(0).out for command in commands)
    flags = flags_in("\n".join(re.findall(r"^  (-\S+)", helps, re.M)))

    page = rendered(ROOT / "man/runabout.1")
    entries = re.findall(r"^ {7}(?:-h, )?([a-z-]+)", page, re.M)
    assert set(commands) <= set(entries)
    assert flags_in(" ".join(entries)) == flags
    assert flags_in((ROOT / "docs/configuration.md").read_text()) >= flags - {"--version"}


def test_the_man_pages_journey_loads(runabout):
    (runabout.folder / "journeys.cpp").write_text(example_in("runabout-sdk.7", "SYNOPSIS"))
    assert "no runaway score" in runabout("list", "journeys.cpp").expect(0).out


def test_the_examples_of_settings_are_accepted(runabout):
    examples = [block.text for block in BLOCKS if block.language == "toml"]
    for text in [example_in("runabout.toml.5", "EXAMPLE"), *examples]:
        (runabout.folder / "runabout.toml").write_text(text)
        variables = dict.fromkeys(re.findall(r"\$\{(\w+)\}", text), "1")
        # The settings are read first, so this error means that they were accepted.
        assert "there is no file absent.c" in runabout("list", "absent.c", env=variables).err, text
