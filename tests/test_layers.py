"""Imports, those inside functions too, keep to the table of layers in docs/architecture.md."""

import ast
import re
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import c45
from c45.learners import LEARNERS

ROOT = Path(__file__).parents[1]
CYTHON_IMPORT = re.compile(r"^ *(from c45\S* c?import (?:\([^)]*\)|.*)|c?import c45.*)", re.M)


def module_name(file):
    parts = file.relative_to(ROOT).with_suffix("").parts
    return ".".join(["c45", *(part for part in parts if part not in ("c45", "__init__"))])


FILES = {
    module_name(file): file
    for pattern in ("c45/**/*.py", "c45/**/*.pyx", "c45/**/*.pxi", "datasets/*.py")
    for file in ROOT.glob(pattern)
}
MODULES = FILES.keys() - {"c45", "c45.__main__"}  # These two only lead to the others.


def layer(module):
    name = module.split(".")[1]
    return "_core" if name == "kernel" else name


def rows():
    """Each layer's position in the table, which is read row by row."""
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    table = page.split("## Layers")[1].split("## ")[0]
    cells = [line.split("|")[1] for line in table.splitlines() if line.startswith("| `")]
    assert len(cells) <= 12
    names = re.findall(r"`(?:c45/)?(\w+)", " ".join(cells))
    return {name: i for i, name in enumerate(name for name in names if name != "kernel")}


def statements(file, hints):
    """All that a file holds, with or without what only type checkers read."""
    text = file.read_text("utf-8")
    if file.suffix != ".py":
        text = "\n".join(CYTHON_IMPORT.findall(text)).replace("cimport", "import")
    waiting = [ast.parse(text)]
    while waiting:
        yield (node := waiting.pop())
        is_hint = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        waiting += node.orelse if is_hint and not hints else ast.iter_child_nodes(node)


def home(source, name):
    """The module that `from source import name` loads."""
    if f"{source}.{name}" in FILES:
        return f"{source}.{name}"
    return getattr(c45, name).__module__ if source == "c45" else source


@cache
def imports(module, hints=True):
    """The modules of c45 that one imports, or reaches by a lazy name such as `c45.Tree`."""
    file, found = FILES[module], set()
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    for node in statements(file, hints):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            found |= {home(source, alias.name) for alias in node.names}
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "c45":
            found.add(home("c45", node.attr))
    return found & MODULES


def test_the_table_lists_every_layer_and_no_other():
    assert rows().keys() == set(map(layer, MODULES))


def test_imports_point_down():
    row, upward = rows(), set()
    for module in MODULES:
        own, others = layer(module), set(map(layer, imports(module)))
        upward |= {(own, other) for other in others - {own} if row[other] <= row[own]}
    assert upward == set()


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imports(module, hints=False) for module in MODULES}
    TopologicalSorter(graph).prepare()  # Raises CycleError, which names the circle.


def test_every_module_is_used():
    used = set().union(*map(imports, FILES))
    for stub in ROOT.glob("c45/**/__init__.pyi"):  # The names that load on first use.
        homes = re.findall(r"^from \.(\S+)", stub.read_text(), re.MULTILINE)
        used |= {f"{module_name(stub)}.{home}" for home in homes}
    used |= {learner.__module__ for learner in LEARNERS.values()}
    unused = {name for name in MODULES - used if FILES[name].suffix == ".py"}
    assert {name for name in unused if FILES[name].stem != "__init__"} == set()
