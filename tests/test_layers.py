"""The structure that docs/architecture.md describes is the real one."""

import re
from collections import Counter

from harness import ROOT


def test_a_module_includes_only_lower_floors():
    rows = re.findall(r"^\| (\d) \| (.*?) \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    floors = {module: int(floor) for floor, modules in rows for module in re.findall(r"`(\w+)`", modules)}
    assert set(floors) == {path.name for path in (ROOT / "runtime").iterdir() if path.is_dir()}
    for module, floor in floors.items():
        for file in (ROOT / "runtime" / module).rglob("*.?pp"):
            text = file.read_text()
            others = set(re.findall(r'#include "(\w+)/', text)) - {module, "embedded"}
            assert all(floors[other] < floor for other in others), file
            assert module == "plugin" or "<runabout/" not in text, file


def test_no_two_types_share_a_name():
    """All share one namespace, where the linker would silently take one type's functions for the other's."""
    names = Counter()
    for file in [*(ROOT / "runtime").rglob("*.?pp"), *(ROOT / "cli").rglob("*.?pp")]:
        text = re.sub(r"^namespace \{$.*?^\}  // namespace$", "", file.read_text(), flags=re.MULTILINE | re.DOTALL)
        names.update(re.findall(r"^(?:struct|class|enum class) (\w+)(?: final)?(?: : .*)? \{", text, re.MULTILINE))
    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []
