"""Growth checked against a hold-out set."""

from dataclasses import dataclass

from c45.pruning.base import HoldoutPruner
from c45.pruning.losses import loss_on
from c45.pruning.sweeps import no_more, top_down
from c45.tree import Evidence, Trace, Tree


@dataclass(frozen=True)
class EarlyStopping(HoldoutPruner):
    """Pre-pruning on a hold-out set (Zhou, 2016, "Machine Learning", chapter 4).

    From the root down, a node stays a leaf unless as_split < as_leaf: its errors on a hold-out set
    with its children as leaves, and as a leaf itself. No decision looks further down, so judging
    the grown tree gives the same result as stopping its growth.
    """

    name = "early_stopping"
    reads_only_errors = True

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        as_leaf = loss_on(tree, self.holdout(evidence))
        as_split = tree.shape.sum_over_children(as_leaf)
        trace = top_down(tree, no_more(as_leaf, as_split), as_leaf=as_leaf, as_split=as_split)
        return self.of_errors(trace, evidence)
