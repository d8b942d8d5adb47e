"""Quinlan's C4.5 and ID3 decision trees: exact, fast and explained."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from c45.lazy import loader

if TYPE_CHECKING:
    from c45 import datasets, export, pruning, rules, textbook
    from c45.comparison import compare
    from c45.errors import InputError, InputWarning
    from c45.estimators import (
        AutoTreeClassifier,
        C45BoostClassifier,
        C45Classifier,
        C45RulesClassifier,
        ID3Classifier,
    )
    from c45.formats import read
    from c45.persistence import load, save
    from c45.scores import split_scores
    from c45.tree import Tree

if find_spec("c45._core") is None:
    raise ImportError(
        f"{__path__[0]} is a source folder whose kernel is not built. Run 'pip install -e .' in "
        "the folder above it or, to use an installed c45, start Python somewhere else."
    )

__all__ = [
    "AutoTreeClassifier",
    "C45BoostClassifier",
    "C45Classifier",
    "C45RulesClassifier",
    "ID3Classifier",
    "InputError",
    "InputWarning",
    "Tree",
    "compare",
    "datasets",
    "export",
    "load",
    "pruning",
    "read",
    "rules",
    "save",
    "split_scores",
    "textbook",
]

_HOMES = {
    "AutoTreeClassifier": "estimators",
    "C45BoostClassifier": "estimators",
    "C45Classifier": "estimators",
    "C45RulesClassifier": "estimators",
    "ID3Classifier": "estimators",
    "InputError": "errors",
    "InputWarning": "errors",
    "Tree": "tree",
    "compare": "comparison",
    "load": "persistence",
    "read": "formats",
    "save": "persistence",
    "split_scores": "scores",
}
__getattr__ = loader(__name__, {name: _HOMES.get(name, name) for name in __all__})


def __dir__() -> list[str]:
    return __all__
