"""Imports point down the table of layers in docs/architecture.md."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
SHOW_THEMSELVES = {("tree", "export")}


def layers():
    """Each top-level module's row in the table."""
    table = (ROOT / "docs/architecture.md").read_text().split("## Layers")[1].split("## ")[0]
    rows = [line.split("|")[1] for line in table.splitlines() if line.startswith("| `")]
    return {name: i for i, row in enumerate(rows) for name in re.findall(r"`(?:c45/)?(\w+)", row)}


def imported_modules(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module == "c45":
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("c45."):
            yield node.module.split(".")[1]


def test_imports_point_down():
    row = layers()
    upward = set()
    for file in [*ROOT.glob("c45/**/*.py"), *ROOT.glob("datasets/*.py")]:
        own = Path(file.relative_to(ROOT).as_posix().removeprefix("c45/")).parts[0]
        own = own.removesuffix(".py")
        if not own.startswith("__"):
            others = set(imported_modules(file)) & row.keys() - {own}
            upward |= {(own, other) for other in others if row[other] <= row[own]}
    assert upward == SHOW_THEMSELVES
