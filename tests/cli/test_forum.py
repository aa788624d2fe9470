"""The forum sample: each planted bug is missed in declared order, found by shuffling and shrunk all the way."""

import re
import shutil
import subprocess
from typing import NamedTuple

import pytest
from databases import NO_WAIT
from harness import BUILD, ROOT, environment

SAMPLE = ROOT / "sample-plugins/forum"
PUBLISHED = ["found community", "draft", "publish"]


class Bug(NamedTuple):
    name: str
    journey: str
    invariant: str
    last_steps: list[str]


BUGS = [
    Bug("revote", "voting", "posts.score matches its source", ["vote", "vote"]),
    Bug("stale-pin", "moderation", "communities.pinned_title matches its source", ["pin", "retitle"]),
    Bug("unlock-archived", "moderation", "posts.status makes legal transitions", ["archive", "unlock"]),
    Bug("lost-refund", "replying", "quotas.replies_left balances", ["reply", "delete post"]),
    Bug("reply-to-deleted", "replying", "deleted posts have no live replies", ["delete post", "reply"]),
    Bug("day-rollover", "overnight", "quotas.replies_left balances", ["reply", "wait a day", "delete reply"]),
]


@pytest.fixture
def forum(runabout, tmp_path):
    """Runs a command with those bugs planted, in a copy of the sample's folder that sits beside the build."""
    (tmp_path / "build").symlink_to(BUILD.resolve())
    runabout.folder = tmp_path / "sample-plugins/forum"
    shutil.copytree(SAMPLE, runabout.folder, symlinks=True, ignore=shutil.ignore_patterns(".runabout"))
    return lambda bugs, *arguments: runabout(*arguments, env={"FORUM_BUGS": bugs})


@pytest.mark.parametrize("bugs", ["all", "tenant-count", *(bug.name for bug in BUGS)])
def test_the_declared_order_misses(forum, bugs):
    runs = forum(bugs, "run", "--shuffles", 0).expect(0).report["runs"]
    assert [run["trail_count"] for run in runs] == [1, 1, 1, 1]


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug.name)
def test_shuffling_finds_the_shortest_trail(forum, bug):
    found = forum(bug.name, "run", "--journey", bug.journey, "--shuffles", 50, NO_WAIT)
    assert found.failure["name"] == bug.invariant
    assert found.steps == PUBLISHED + bug.last_steps

    trail = f"@{found.failure['file']}"
    assert forum(bug.name, "replay", trail, NO_WAIT).failure["name"] == bug.invariant
    forum("none", "replay", trail).expect(0)


def test_only_interleaving_finds_the_cross_tenant_leak(forum):
    forum("tenant-count", "run", "--shuffles", 50).expect(0)
    failure = forum("tenant-count", "run", "--interleave", "voting,voting", NO_WAIT).failure
    assert failure["name"] == "communities.post_count matches its source"
    assert sorted((label, step) for label, step, *_ in failure["artifact"]["steps"]) == [
        ("A", "draft"),
        ("A", "found community"),
        ("B", "draft"),
        ("B", "found community"),
    ]


@pytest.mark.parametrize("mode", [[], ["--repeat-heavy"], ["--interleave", "voting,moderation,replying,overnight"]])
def test_the_app_without_bugs_passes(forum, mode):
    forum("none", "run", "--shuffles", 50, "--require-effect", *mode).expect(0)


def test_the_documented_commands_work_as_written(forum, runabout):
    found = runabout.shell("runabout run journeys.so --shuffles 50").expect(1)
    printed = re.search(r"runabout replay (@\S+).*", found.out)
    assert "posts.score" in runabout.shell(printed[0]).expect(1).out
    assert "posts.score" in runabout.shell(f"runabout replay {printed[1]}").expect(1).out


def test_a_misspelt_bug_stops_the_app(forum):
    assert 'no bug is called "revolt"' in forum("revolt", "run").expect(3).error["message"]


def test_the_demo_succeeds():
    demo = subprocess.run(
        [SAMPLE / "demo.sh"], env=environment({"RUNABOUT_BUILD": str(BUILD)}), capture_output=True, text=True
    )
    assert demo.returncode == 0, demo.stdout + demo.stderr
