"""Pruning methods. Each reads a tree's class histograms and returns a new tree."""

from c45.options.declaration import one_of
from c45.pruning.base import HoldoutPruner as HoldoutPruner
from c45.pruning.base import Pruner as Pruner

# isort: off
# A line here registers a method, in this order, with the estimators, commands and model files.
from c45.pruning.ebp import EBP as EBP
from c45.pruning.pep import PEP as PEP
from c45.pruning.rep import REP as REP
from c45.pruning.mep import MEP as MEP
from c45.pruning.ccp import CCP as CCP, LogLoss as LogLoss, Brier as Brier
from c45.pruning.bootstrap import Bootstrap as Bootstrap
from c45.pruning.cvp import CVP as CVP
from c45.pruning.mdl import MDL as MDL
from c45.pruning.max_leaves import MaxLeaves as MaxLeaves
from c45.pruning.early_stopping import EarlyStopping as EarlyStopping
from c45.pruning.leaf_price import LeafPrice as LeafPrice
from c45.pruning.custom import Cut as Cut, LeafCost as LeafCost, Where as Where
# isort: on

CLASSES: dict[str, type[Pruner]] = {
    name: member
    for name, member in list(globals().items())
    if isinstance(member, type) and issubclass(member, Pruner)
}
METHODS = {method.name: method for method in CLASSES.values() if method.name}
for _method in CLASSES.values():
    if _method.name or _method is LeafPrice:  # The others describe their settings themselves.
        _method.document(_method)


def make_pruner(pruning: str | Pruner | None) -> Pruner | None:
    """Turn a method's name into that method with its defaults."""
    if pruning is None or isinstance(pruning, Pruner):
        return pruning
    one_of(METHODS).check("pruning", pruning)
    return METHODS[pruning]()
