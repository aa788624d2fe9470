"""Runs the GoogleTest programs, so that one command covers every test."""

import subprocess

import pytest
from harness import BUILD, ROOT


@pytest.mark.parametrize("module", sorted(path.name for path in (ROOT / "tests/unit").iterdir() if path.is_dir()))
def test_module(module):
    done = subprocess.run(
        [BUILD / f"tests/unit/{module}_test", "--gtest_brief=1"], capture_output=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "[  PASSED  ] 0 tests" not in done.stdout
