"""Pruning methods. Each reads a tree's class histograms and returns a new tree."""

from c45.checks import check_choice
from c45.pruning.base import Pruner
from c45.pruning.ebp import EBP

__all__ = ["EBP", "METHODS", "Pruner", "make_pruner"]

METHODS: dict[str, type[Pruner]] = {
    "ebp": EBP,
}


def make_pruner(pruning: str | Pruner | None) -> Pruner | None:
    """Turn a method's name into that method with its defaults."""
    if pruning is None or isinstance(pruning, Pruner):
        return pruning
    check_choice("pruning", pruning, METHODS)
    return METHODS[pruning]()
