"""Minimum-error pruning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from c45.checks import check_number
from c45.errors import InputError, Option
from c45.pruning.base import Pruner
from c45.pruning.sweeps import bottom_up
from c45.tree import Evidence, Floats, Trace, Tree


@dataclass(frozen=True)
class MEP(Pruner):
    """Minimum-error pruning (Niblett and Bratko, 1986; Cestnik and Bratko, 1991).

    As a leaf, a node of n cases has the static error rate 1 - max((n_c + m * p_c) / (n + m)),
    over the classes c with priors p_c. Its backed-up rate is the mean of its children's, by
    weight. From the leaves up, it is cut if as_leaf (static) <= as_subtree (backed-up).

    Parameters
    ----------
    m : float, optional
        The weight of the priors. Higher values usually prune more. Without it, m is the number
        of classes and the priors default to equal, which is Laplace's estimate.
    priors : dict or sequence, optional
        A probability for each class. With `m`, the default is the class frequencies at the root.
    """

    m: float | None = None
    priors: Mapping[Any, float] | Sequence[float] | None = None

    def __post_init__(self) -> None:
        if self.m is not None:
            check_number("m", self.m)

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        m = len(tree.schema.classes) if self.m is None else self.m
        likeliest = reduce(np.maximum, (tree.distribution + m * self._priors(tree)).T)
        static = 1 - _divide(likeliest, tree.weight + m)
        # Weighted by cases, the rates add up over children.
        trace = bottom_up(tree, tree.weight * static)
        cases = tree.weight[trace.nodes]
        return replace(trace, figures={k: _divide(v, cases) for k, v in trace.figures.items()})

    def _priors(self, tree: Tree) -> Floats:
        classes, priors = tree.schema.classes.tolist(), self.priors
        if priors is None:
            equal = np.full(len(classes), 1 / len(classes))
            return equal if self.m is None else tree.distribution[0] / tree.weight[0]
        if isinstance(priors, Mapping):
            priors = [priors.get(name, np.nan) for name in classes]
        values = np.asarray(priors)
        fitting = values.shape == (len(classes),) and values.dtype.kind in "iuf"
        if not (fitting and (values >= 0).all() and abs(values.sum() - 1) < 1e-6):
            raise InputError(
                Option("priors", self.priors),
                f" is not allowed. Give probabilities that add up to 1, for the classes {classes}.",
            )
        return values.astype(float)


def _divide(a: Floats, b: Floats) -> Floats:
    quotient: Floats = np.divide(a, b, out=np.zeros_like(a), where=b > 0)
    return quotient
