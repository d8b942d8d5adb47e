"""Quinlan's C4.5 and ID3 decision trees: exact, fast and explained."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from c45 import datasets, export, pruning, rules, textbook  # type: ignore[attr-defined]
    from c45.comparison import compare
    from c45.errors import InputError, InputWarning
    from c45.estimators import C45Classifier, ID3Classifier
    from c45.estimators.rules import C45RulesClassifier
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

# Names load on first use, so that the command does not wait for scikit-learn.
_HOMES = {
    "C45Classifier": "estimators",
    "C45RulesClassifier": "estimators.rules",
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


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"c45.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"c45.{name}")
    raise AttributeError(f"module 'c45' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
