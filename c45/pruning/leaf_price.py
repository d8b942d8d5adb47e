"""The pruning of the automatic tree."""

from dataclasses import dataclass

import numpy as np

from c45 import _core
from c45.options.declaration import number, option, whole
from c45.pruning.base import Pruner
from c45.pruning.max_leaves import best_of_size
from c45.pruning.sweeps import bottom_up
from c45.tree import Evidence, Floats, Trace, Tree


@dataclass(frozen=True)
class LeafPrice(Pruner):
    """Pruning at a price for each leaf, which it can earn by better probabilities or decisions.

    A leaf costs price + per_bit * its entropy in bits + per_error * its errors, or their cost.
    In the entropy, a class that is 100 times rarer counts 10 times more. The cheapest pruning
    is taken, of those with at most max_leaves leaves.
    """

    price: float = option(1, number(), "What each leaf costs by itself.")
    per_bit: float = option(0.1, number(), "What a bit of entropy costs.")
    per_error: float = option(0, number(), "What an error costs.")
    max_leaves: int | None = option(None, whole(1), "The most leaves.")

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        if self.max_leaves is None:
            return bottom_up(tree, self._as_leaf(tree))
        return best_of_size(tree, self._as_leaf(tree), self.max_leaves)

    def total(self, tree: Tree) -> float:
        """What all the leaves of a tree cost."""
        return float(self._as_leaf(tree)[tree.is_leaf].sum())

    def _as_leaf(self, tree: Tree) -> Floats:
        totals = tree.distribution[0]
        factors = np.divide(1, np.sqrt(totals), out=np.zeros(len(totals)), where=totals > 0)
        factors *= totals.sum() / (factors @ totals)
        bits = _core.impurities(tree.distribution * factors, _core.Impurity.ENTROPY)
        return self.price + self.per_bit * bits + self.per_error * tree.loss
