"""Pruning by minimum description length."""

import math
from dataclasses import dataclass

import numpy as np

from c45 import _core
from c45.options.declaration import one_of, option
from c45.pruning.base import Pruner
from c45.pruning.sweeps import bottom_up
from c45.tree import Evidence, Floats, Trace, Tree


@dataclass(frozen=True)
class MDL(Pruner):
    """Minimum description length pruning (Quinlan and Rivest, 1989; Mehta et al., 1995).

    Every node costs one bit. A leaf adds the bits for the classes of its cases. A test adds
    log2 of the columns still available, and log2 of the cuts or groupings it was chosen from.
    From the leaves up, a node is cut if as_leaf <= as_subtree, in bits.
    For a leaf of n cases, e errors and k classes, the code "exceptions" names the class, then e up
    to b = n * (k - 1) / k, the wrong cases, and their classes:
    log2(k) + log2(b + 1) + log2(n choose e) + e * log2(k - 1). For two classes that is Quinlan and
    Rivest's. The code "stochastic" is Mehta's,
    n * entropy + (k - 1) / 2 * log2(n / 2) + log2(pi ** (k / 2) / gamma(k / 2)), where the last two
    terms count only if their sum is positive.
    """

    name = "mdl"

    code: str = option(
        "exceptions", one_of(["exceptions", "stochastic"]), "How the classes in a leaf are coded."
    )

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        tree = tree.with_costs(None)  # A code has no use for them.
        bits = _exception_bits(tree) if self.code == "exceptions" else _stochastic_bits(tree)
        return bottom_up(tree, 1 + bits * (tree.weight > 0), test_cost=1 + _test_bits(tree))


def _exception_bits(tree: Tree) -> Floats:
    from scipy.special import gammaln

    n, k = tree.weight, len(tree.schema.classes)
    bits: Floats = math.log2(k) + np.log2(n * (k - 1) / k + 1)
    impure = np.flatnonzero(tree.errors)
    n, e = n[impure], tree.errors[impure]
    bits[impure] += (gammaln(n + 1) - gammaln(e + 1) - gammaln(n - e + 1)) / math.log(2)
    return bits + tree.errors * math.log2(max(k - 1, 1))


def _stochastic_bits(tree: Tree) -> Floats:
    k = len(tree.schema.classes)
    constant = k / 2 * math.log2(math.pi) - math.lgamma(k / 2) / math.log(2)
    parameters = (k - 1) / 2 * np.log2(np.maximum(tree.weight, _core.TIE_TOLERANCE) / 2) + constant
    # The formula is a limit for large n, and would go below zero for the smallest leaves.
    return _core.impurities(tree.distribution, _core.Impurity.ENTROPY) + np.maximum(parameters, 0)


def _test_bits(tree: Tree) -> Floats:
    grouped = tree.tests.kind == _core.TestKind.SUBSET
    uses_up = tree.tests.kind == _core.TestKind.MULTIWAY  # Its column cannot be tested again.
    available = np.full(tree.n_nodes, len(tree.schema.used))
    for level in tree.shape.levels:
        left = available[level.inner] - uses_up[level.inner]
        available[level.children] = np.repeat(left, tree.shape.n_children[level.inner])
    bits: Floats = np.log2(np.maximum(available, 1) * np.maximum(tree.tests.n_cuts, 1))
    n_values = np.array([len(attribute.values) for attribute in tree.schema.attributes])
    bits[grouped] += (n_values[tree.tests.attribute[grouped]] - 1) * np.log2(
        tree.shape.n_children[grouped]
    )
    return bits
