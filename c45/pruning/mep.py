"""Minimum-error pruning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from c45.errors import InputError, listing
from c45.options.declaration import Allowed, number, option
from c45.pruning.base import Pruner
from c45.pruning.sweeps import bottom_up
from c45.tree import Evidence, Floats, Trace, Tree


@dataclass(frozen=True)
class MEP(Pruner):
    """Minimum-error pruning (Niblett and Bratko, 1986; Cestnik and Bratko, 1991).

    As a leaf, a node of n cases has the static error rate 1 - max((n_c + m * p_c) / (n + m)),
    over the classes c with priors p_c. Its backed-up rate is the mean of its children's, by
    weight. From the leaves up, it is cut if as_leaf (static) <= as_subtree (backed-up).
    """

    name = "mep"

    m: float | None = option(
        None,
        number(),
        "The weight of the priors. Higher values usually prune more. Without it, m is the "
        "number of classes and the priors default to equal, which is Laplace's estimate.",
    )
    priors: Mapping[Any, float] | Sequence[float] | None = option(
        None,
        Allowed("a dict or a sequence"),
        "A probability for each class, by name or in the order of `tree.schema.classes`. With "
        "`m`, the default is the class frequencies at the root.",
    )

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        m = len(tree.schema.classes) if self.m is None else self.m
        least = tree.decision_rule.class_chooser().least_losses(
            tree.distribution + m * self._priors(tree)
        )
        static = _divide(least, tree.weight + m)
        # Weighted by cases, the rates add up over children.
        trace = bottom_up(tree, tree.weight * static)
        cases = tree.weight[trace.nodes]
        return replace(trace, figures={k: _divide(v, cases) for k, v in trace.figures.items()})

    def _priors(self, tree: Tree) -> Floats:
        classes, priors = tree.schema.classes.tolist(), self.priors
        if priors is None:
            equal = np.full(len(classes), 1 / len(classes))
            return equal if self.m is None else tree.distribution[0] / tree.weight[0]
        if hasattr(priors, "keys"):  # A dict or a Series. It may name classes that a fold lacks.
            named = dict(priors)
            priors = [*(named.pop(name, np.nan) for name in classes), *named.values()]
        elif np.shape(priors) != (len(classes),):
            priors = []
        values = np.asarray(priors)
        if not (values.dtype.kind in "iuf" and (values >= 0).all() and np.isclose(values.sum(), 1)):
            raise InputError(
                "The priors do not fit the classes. Give probabilities that add up to 1, "
                f"one for each of {listing(classes)}."
            )
        return values[: len(classes)].astype(float)


def _divide(a: Floats, b: Floats) -> Floats:
    quotient: Floats = np.divide(a, b, out=np.zeros_like(a), where=b > 0)
    return quotient
