"""The floors in docs/architecture.md are the real ones."""

import re

from harness import ROOT


def test_a_module_includes_only_lower_floors():
    rows = re.findall(r"^\| (\d) \| (.*?) \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    floors = {module: int(floor) for floor, modules in rows for module in re.findall(r"`(\w+)`", modules)}
    assert set(floors) == {path.name for path in (ROOT / "runtime").iterdir() if path.is_dir()}
    for module, floor in floors.items():
        for file in (ROOT / "runtime" / module).rglob("*.?pp"):
            text = file.read_text()
            others = set(re.findall(r'#include "(\w+)/', text)) - {module}
            assert all(floors[other] < floor for other in others), file
            assert module == "plugin" or "<runabout/" not in text, file
