"""Seeds mean the same as in the PHP package. Each case is a journey, options, and what that engine did."""

import json
from pathlib import Path

import pytest
from harness import SCRIPTED

FLAGS = {
    "shuffles": "shuffles",
    "repeat_bias": "repeat-heavy",
    "min_length": "min-length",
    "exhaustive": "exhaustive",
    "seed": "seed",
}


def subset(found, wanted):
    return {key: found[key] for key in wanted}


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).with_name("conformance").glob("*.json")), ids=lambda file: file.stem
)
def test_case(runabout, file):
    case = json.loads(file.read_text())
    script, options, expect = case["script"], case["options"], case["expect"]
    (runabout.folder / "script.json").write_text(json.dumps(script))
    flags = [f"--{flag}={options[key]}" for key, flag in FLAGS.items() if key in options]
    if options.get("instances", 1) > 1:
        flags += ["--interleave", ",".join([script["name"]] * options["instances"])]
    if "trail" in options:
        flags += ["--trail", json.dumps(options["trail"])]

    done = runabout("run", SCRIPTED, "--param", "script=script.json", "--verbose", *flags).expect(
        2 if expect["error"] else 0
    )

    assert [subset(trail, ["mode", "seed", "steps"]) for trail in done.run["trails"]] == expect["trails"]
    assert subset(done.run["coverage"], expect.get("coverage", {})) == expect.get("coverage", {})
    if expect["error"]:
        assert done.error["code"] == expect["error"]
    if "failed_trail" in expect:
        assert subset(done.error["trail"], expect["failed_trail"]) == expect["failed_trail"]
