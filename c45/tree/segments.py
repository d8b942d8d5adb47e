"""A tree's leaves as segments: who is in each, and how often the event happens there."""

from statistics import NormalDist
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from c45.errors import InputError
from c45.schema import encode_cases
from c45.schema.weights import row_weights
from c45.tree.premises import rule_texts
from c45.tree.shape import Floats, Indices, row_sums, sum_by
from c45.tree.text import class_position
from c45.tree.typed import require_class_counts

if TYPE_CHECKING:
    from c45.tree.tree import Tree

_Z = NormalDist().inv_cdf(0.975)  # For an interval of 95%.


class Census(NamedTuple):
    """Some rows, by node. Only the leaves' figures are read."""

    by_class: Floats  # Weights, without class weights. A last column has unseen classes.
    rows: Any  # None if only the weights are known.
    evidence: Floats  # How many plain rows would give as precise a rate.
    is_weighted: bool

    @classmethod
    def of_training(cls, tree: "Tree") -> "Census":
        """From the tree's own counts, in which a divided row is in several leaves."""
        factors, design_effect = tree.history.class_weight, tree.history.design_effect
        if factors is not None and not factors.all():
            raise InputError(
                "The tree has not counted the classes of weight 0. Use tree.recount(X, y) first."
            )
        counts = tree.distribution if factors is None else (tree.distribution / factors).round(9)
        totals, by_class = row_sums(counts), np.c_[counts, np.zeros(tree.n_nodes)]
        if design_effect is not None:
            return cls(by_class, None, totals / design_effect, is_weighted=True)
        return cls(by_class, _whole_if_possible(totals), totals, is_weighted=False)

    @classmethod
    def of_rows(
        cls, tree: "Tree", X: Any, y: Any, sample_weight: Any = None, kind: str = "auto"
    ) -> "Census":
        """Each row is whole, in the leaf that `apply` gives. `kind` is as `weight_kind`."""
        cases = encode_cases(tree.schema, X, y, sample_weight, weight_kind=kind)
        if (cases.labels < 0).all():
            raise InputError(
                f"No row has one of the tree's classes, {tree.schema.classes.tolist()}. Check y."
            )
        leaves, n_nodes = tree._leaves(cases.columns), tree.n_nodes
        rows, width = np.bincount(leaves, minlength=n_nodes), len(tree.schema.classes) + 1
        weights = cases.row_weights
        if sample_weight is not None and not np.isscalar(sample_weight):
            given = row_weights(sample_weight, len(sample_weight))
            assert given is not None
            weights = given[given > 0]  # In the user's units, whereas the cases' may be scaled.
        cells = leaves * width + cases.labels % width
        by_class = sum_by(cells, weights, n_nodes * width).reshape(n_nodes, width)
        totals = row_sums(by_class)
        # Kish's (1965) effective size, in which each copy of a counted row is a row.
        evidence = _ratio(totals**2, sum_by(leaves, weights**2 / cases.copies, n_nodes))
        return cls(by_class, rows, evidence, sample_weight is not None)


def segment_table(
    tree: "Tree", event: Any, training: Census, other: Census | None = None
) -> pd.DataFrame:
    """See `Tree.segments`."""
    require_class_counts(tree, "A table of segments")
    leaves = np.flatnonzero(tree.is_leaf)
    events = _event_of_each(tree, event, training)[leaves]
    totals = row_sums(training.by_class)[leaves]
    # The order comes from training alone. Sorting by other rows would flatter their gains.
    rates = _ratio(training.by_class[leaves, events], totals).round(12)
    order = np.lexsort((-totals, -rates, events))
    leaves, events, classes = leaves[order], events[order], tree.schema.classes
    columns = {
        "rule": rule_texts(tree, leaves),
        "prediction": classes[tree.prediction[leaves]],
        "event": classes[events],
        "probability": tree.probabilities[leaves, events],
        **_figures(other or training, leaves, events),
    }
    if other is not None:
        own = _figures(training, leaves, events)
        columns |= {f"training_{name}": figures for name, figures in own.items()}
    return pd.DataFrame(columns, pd.Index(leaves, name="leaf"))


def _event_of_each(tree: "Tree", event: Any, training: Census) -> Indices:
    if event is not None:
        return np.full(tree.n_nodes, class_position(tree.schema, event))
    if len(tree.schema.classes) != 2:
        return tree.prediction
    first, second, _ = training.by_class[tree.is_leaf].sum(axis=0)
    return np.full(tree.n_nodes, int(second <= first))


def _figures(census: Census, leaves: Indices, events: Indices) -> dict[str, Any]:
    by_class = census.by_class[leaves]
    weight, hits = row_sums(by_class), by_class[np.arange(len(leaves)), events]
    rate, all_hits = _ratio(hits, weight), by_class.sum(axis=0)[events]
    low, high = _wilson(rate, census.evidence[leaves])
    so_far = pd.DataFrame({"weight": weight, "hits": hits}).groupby(events).cumsum()
    sizes = {} if census.rows is None else {"rows": census.rows[leaves]}
    if census.is_weighted:
        sizes |= {"weight": weight, "event_weight": hits}
    else:
        sizes["events"] = _whole_if_possible(hits)
    return sizes | {
        "rate": rate,
        "rate_low": low,
        "rate_high": high,
        "lift": _ratio(rate * weight.sum(), all_hits),
        "cumulative_share": so_far["weight"].to_numpy() / weight.sum(),
        "cumulative_gain": _ratio(so_far["hits"].to_numpy(), all_hits),
    }


def _wilson(rate: Floats, n: Floats) -> tuple[Floats, Floats]:
    """Wilson's (1927) interval, which holds for small leaves and rates near 0 or 1."""
    centre = n * rate + _Z**2 / 2
    reach = _Z * np.sqrt(n * rate * (1 - rate).clip(0) + _Z**2 / 4)
    low, high = ((centre + side * reach) / (n + _Z**2) for side in (-1, 1))
    return low.clip(0, rate), high.clip(rate, 1)


def _ratio(part: Floats, whole: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return part / np.where(whole > 0, whole, np.nan)


def _whole_if_possible(counts: Floats) -> Any:
    return counts.astype(np.int64) if (counts % 1 == 0).all() else counts
