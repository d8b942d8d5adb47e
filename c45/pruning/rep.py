"""Reduced-error pruning."""

from dataclasses import dataclass

from c45.checks import check_flag
from c45.pruning.holdout import HoldoutPruner
from c45.pruning.sweeps import bottom_up, loss_on
from c45.tree import Evidence, Trace, Tree


@dataclass(frozen=True)
class REP(HoldoutPruner):
    """Reduced-error pruning (Quinlan, 1987, "Simplifying decision trees").

    From the leaves up, a node is cut if as_leaf <= as_subtree: its errors on a hold-out set as a
    leaf, and with its pruned subtree. Leaves keep their training class. The result is the smallest
    of the prunings with the fewest hold-out errors. A row with an unknown value is shared among
    the branches, and each share counts as right or wrong on its own.

    Parameters
    ----------
    strict : bool
        Cut only if the errors fall. Subtrees that no hold-out row reaches then stay.
    holdout_share : float
        The share of the rows that `fit` holds out.
    """

    name = "rep"

    strict: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_flag("strict", self.strict)

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        return bottom_up(tree, loss_on(tree, self.holdout(evidence)), strict=self.strict)
