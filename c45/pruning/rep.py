"""Reduced-error pruning."""

from dataclasses import dataclass

from c45.options.declaration import FLAG, option
from c45.pruning.base import HoldoutPruner
from c45.pruning.losses import loss_on
from c45.pruning.sweeps import bottom_up
from c45.tree import Evidence, Trace, Tree


@dataclass(frozen=True)
class REP(HoldoutPruner):
    """Reduced-error pruning (Quinlan, 1987, "Simplifying decision trees").

    From the leaves up, a node is cut if as_leaf <= as_subtree: its errors on a hold-out set as a
    leaf, and with its pruned subtree. Leaves keep their training class. The result is the smallest
    of the prunings with the fewest hold-out errors. A row with an unknown value is shared among
    the branches, and each share counts as right or wrong on its own.
    """

    name = "rep"
    reads_only_errors = True

    strict: bool = option(
        False, FLAG, "Cut only if the errors fall. Subtrees that no hold-out row reaches then stay."
    )

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        trace = bottom_up(tree, loss_on(tree, self.holdout(evidence)), strict=self.strict)
        return self.of_errors(trace, evidence)
