"""Minimum-error pruning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from c45.errors import InputError, listing
from c45.options.declaration import Allowed, number, option, or_auto
from c45.pruning.base import HoldoutPruner
from c45.pruning.losses import loss_on
from c45.pruning.sweeps import bottom_up, no_more
from c45.tree import Evidence, Floats, Mask, Trace, Tree
from c45.tree.working import Formula, figure, sum_of
from c45.tree.working.pruning import Judgement

_FIGURES = ("as_leaf", "as_subtree")
_USUAL_CANDIDATES = tuple(2.0**power for power in range(-1, 11))


def _is_m(value: Any) -> bool:
    if isinstance(value, list | tuple | range) or np.ndim(value) == 1:
        return len(value) > 0 and all(map(number().accepts, value))
    return or_auto(number()).accepts(value)


@dataclass(frozen=True)
class MEP(HoldoutPruner):
    """Minimum-error pruning (Niblett and Bratko, 1986; Cestnik and Bratko, 1991).

    As a leaf, a node of n cases has the static error rate 1 - max((n_c + m * p_c) / (n + m)),
    over the classes c with priors p_c. Its backed-up rate is the mean of its children's, by
    weight. From the leaves up, it is cut if as_leaf (static) <= as_subtree (backed-up).
    """

    name = "mep"

    m: float | Sequence[float] | str | None = option(
        None,
        Allowed("a number of 0 or more, a list of them, or 'auto'", _is_m),
        "The weight of the priors. Higher values usually prune more. Without it, m is the "
        "number of classes and the priors default to equal, which is Laplace's estimate. "
        "From a list, a hold-out set chooses the m with the fewest errors, and of those the "
        "smallest tree. 'auto' is the list 0.5, 1, 2, 4, ..., 1024.",
    )
    priors: Mapping[Any, float] | Sequence[float] | None = option(
        None,
        Allowed("a dict or a sequence"),
        "A probability for each class, by name or in the order of `tree.schema.classes`. With "
        "`m`, the default is the class frequencies at the root.",
    )

    @property
    def share_to_hold_out(self) -> float | None:
        return None if self.m is None or isinstance(self.m, Real) else self.holdout_share

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        if self.uses_holdout:
            return self._choose(tree, evidence)
        return self._judge_with(tree, len(tree.schema.classes) if self.m is None else self.m)

    def _judge_with(self, tree: Tree, m: Any) -> Trace:
        least = tree.decision_rule.class_chooser().least_losses(
            tree.distribution + m * self._priors(tree)
        )
        static = _divide(least, tree.weight + m)
        # Weighted by cases, the rates add up over children.
        trace = bottom_up(tree, tree.weight * static)
        cases = tree.weight[trace.nodes]
        return replace(trace, figures={k: _divide(v, cases) for k, v in trace.figures.items()})

    def _choose(self, tree: Tree, evidence: Evidence) -> Trace:
        """A higher m does not always cut what a lower one does, so each is tried in full."""
        holdout = self.holdout(evidence)
        values = np.unique(
            np.array(_USUAL_CANDIDATES if isinstance(self.m, str) else self.m, float)
        )
        traces = [self._judge_with(tree, m) for m in values]
        is_leaf = np.array([_leaves_after(trace) for trace in traces])
        leaves, losses = is_leaf.sum(axis=1), is_leaf @ loss_on(tree, holdout)
        best = np.where(no_more(losses, losses.min()), leaves, np.inf).argmin()
        candidates = {
            "m": values,
            "leaves": leaves,
            "errors": is_leaf @ tree.errors,
            "estimate": losses / holdout.total_weight,
            "chosen": np.arange(len(values)) == best,
        }
        return replace(
            traces[best], candidates=candidates, method=replace(self, m=float(values[best]))
        )

    def formulas(self, judgement: Judgement) -> list[Formula]:
        tree, node = judgement.tree, judgement.node
        m: Any = len(tree.schema.classes) if self.m is None else self.m
        priors = self._priors(tree)

        def static(name: str, at: int) -> Formula:
            k = (tree.distribution[at] + m * priors).argmax()
            n_k, n = tree.distribution[at, k], tree.weight[at]
            terms = f"1 - ({figure(n_k)} + {m:g} * {figure(priors[k])}) / ({figure(n)} + {m:g})"
            return Formula(name, terms, 1 - (n_k + m * priors[k]) / (n + m))

        if not tree.weight[node] or tree.cost_matrix is not None:
            return []
        children = [child for child in tree.shape.children(node) if tree.weight[child] > 0]
        of_leaves = {
            c: static(f"static({tree.condition(c)})", c) for c in children if tree.is_leaf[c]
        }
        rates = [
            of_leaves[c].value if c in of_leaves else min(judgement.earlier[c][f] for f in _FIGURES)
            for c in children
        ]
        n, sizes = tree.weight[node], tree.weight[children]
        terms = (
            f"{figure(s)}/{figure(n)} * {figure(r)}" for s, r in zip(sizes, rates, strict=True)
        )
        backed_up = Formula("as_subtree", sum_of(terms), sizes @ rates / n)
        return [static("as_leaf", node), *of_leaves.values(), backed_up]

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


def _leaves_after(trace: Trace) -> Mask:
    tree, cut = trace.source, np.zeros(trace.source.n_nodes, dtype=bool)
    cut[trace.nodes] = trace.decisions
    leaves: Mask = (cut | tree.is_leaf) & ~tree.shape.below(cut)
    return leaves


def _divide(a: Floats, b: Floats) -> Floats:
    quotient: Floats = np.divide(a, b, out=np.zeros_like(a), where=b > 0)
    return quotient
