"""Error-based pruning with subtree raising, by the definitions (Quinlan 1993, chapter 4)."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from support.oracle_model import TIE, Node, first_best

SLACK = 0.1  # The simpler tree wins unless it is worse by more than this.
CONFIDENCES = [0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 1]
DEVIATES = [4, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0]


def extra_errors(n, e, confidence):
    """What Release 8 adds to the `e` errors seen in a leaf of weight `n`."""
    if e < 0.9999:
        none = n * (1 - confidence ** (1 / n))
        return none if e < 1e-6 else none + e * (extra_errors(n, 1, confidence) - none)
    if e + 0.5 >= n - TIE:
        return 0.67 * (n - e)
    z, f = np.interp(confidence, CONFIDENCES, DEVIATES), e + 0.5
    return n * (f + z**2 / 2 + z * sqrt(f * (1 - f / n) + z**2 / 4)) / (n + z**2) - e


@dataclass
class Pruner:
    confidence: float = 0.25
    raising: bool = True

    def prune(self, node, cases):
        """The pruned copy of a subtree that `cases` reach, and its estimated errors."""
        if not cases.weight:
            return node, 0
        distribution = cases.distribution
        keeps_label = distribution[node.label] >= distribution.max() - TIE
        leaf = Node(distribution, node.label if keeps_label else first_best(distribution))
        as_leaf = self.leaf_estimate(cases)
        if not node.children:
            return leaf, as_leaf

        parts = node.question.divide(cases)
        children, estimates = zip(*map(self.prune, node.children, parts), strict=True)
        as_subtree = sum(estimates)
        largest = children[-1 - first_best([part.weight for part in reversed(parts)])]
        as_branch = self.estimate(largest, cases) if self.raising else np.inf

        if as_leaf <= min(as_subtree, as_branch) + SLACK + TIE:
            return leaf, as_leaf
        if as_branch <= as_subtree + SLACK + TIE:
            return self.prune(largest, cases)
        return Node(distribution, leaf.label, node.question, list(children)), as_subtree

    def estimate(self, node, cases):
        """The estimated errors of a subtree, as it stands, if `cases` were sent through it."""
        if not cases.weight:
            return 0
        if not node.children:
            return self.leaf_estimate(cases)
        return sum(map(self.estimate, node.children, node.question.divide(cases)))

    def leaf_estimate(self, cases):
        errors = cases.weight - cases.distribution.max()
        return errors + extra_errors(cases.weight, errors, self.confidence)
