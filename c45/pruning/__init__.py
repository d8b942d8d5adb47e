"""Pruning methods. Each reads a tree's class histograms and returns a new tree."""

from c45.checks import check_choice
from c45.pruning.base import Pruner
from c45.pruning.bootstrap import Bootstrap
from c45.pruning.ccp import CCP
from c45.pruning.custom import Cut, LeafCost, Where
from c45.pruning.cvp import CVP
from c45.pruning.early_stopping import EarlyStopping
from c45.pruning.ebp import EBP
from c45.pruning.max_leaves import MaxLeaves
from c45.pruning.mdl import MDL
from c45.pruning.mep import MEP
from c45.pruning.pep import PEP
from c45.pruning.rep import REP

__all__ = [
    "CCP",
    "CVP",
    "EBP",
    "MDL",
    "MEP",
    "METHODS",
    "PEP",
    "REP",
    "Bootstrap",
    "Cut",
    "EarlyStopping",
    "LeafCost",
    "MaxLeaves",
    "Pruner",
    "Where",
    "make_pruner",
]

METHODS: dict[str, type[Pruner]] = {
    "ebp": EBP,
    "pep": PEP,
    "rep": REP,
    "mep": MEP,
    "ccp": CCP,
    "bootstrap": Bootstrap,
    "cvp": CVP,
    "mdl": MDL,
    "max_leaves": MaxLeaves,
    "early_stopping": EarlyStopping,
}


def make_pruner(pruning: str | Pruner | None) -> Pruner | None:
    """Turn a method's name into that method with its defaults."""
    if pruning is None or isinstance(pruning, Pruner):
        return pruning
    check_choice("pruning", pruning, METHODS)
    return METHODS[pruning]()
