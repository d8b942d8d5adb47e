"""Every column's scores at a node, from the same code that grows."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45 import _core
from c45.errors import InputError
from c45.growth.indexed import IndexedCases
from c45.options.declaration import one_of
from c45.options.growth import BOOK_METHODS, CRITERIA, GrowthOptions
from c45.schema import Attribute, CategoricalFeatures, ClassWeight, encode_training
from c45.tree import Tree
from c45.tree.evidence import training_cases
from c45.tree.routing import weights_at
from c45.tree.tests import members

_VERDICTS = {
    _core.Verdict.CHOSEN: "best",
    _core.Verdict.LOWER_SCORE: "a worse {criterion}",
    _core.Verdict.BELOW_AVERAGE_GAIN: "gain below the average",
    _core.Verdict.NO_SPLIT_INFO: "split info too small",
    _core.Verdict.NOT_SIGNIFICANT: "chi-square not significant",
    _core.Verdict.NO_GAIN: "no gain after the threshold cost",
    _core.Verdict.SMALL_BRANCHES: "too few cases on its branches",
    _core.Verdict.ONE_VALUE: "one value only",
}
_COLUMNS = (
    *("gain", "threshold_cost", "split_info", "gain_ratio", "gini", "threshold", "subsets"),
    *("entropy", "n_cuts", "chi_square", "p_value", "verdict"),
)


def split_scores(
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    method: str | None = None,
    tree: Tree | None = None,
    node: int = 0,
    categorical_features: CategoricalFeatures = None,
    weight_kind: str = "auto",
    class_weight: ClassWeight = None,
    **options: Any,
) -> pd.DataFrame:
    """How each column scores at the root, or at any node of a tree grown on these rows.

    Parameters
    ----------
    X, y, sample_weight
        As in `C45Classifier.fit`.
    method : {"id3", "c45", "cart"}, optional
        Give a textbook's figures for that method: every cut is tried, at its midpoint, with no
        threshold cost and no least size of a branch. By default, tests are scored as the `tree`
        or `C45Classifier` scores them.
    tree : Tree, optional
        A tree that was grown on these rows. It brings its own options.
    node : int, default=0
        The node of that tree, as `Tree.find` gives it.
    categorical_features, weight_kind, class_weight
        As in `C45Classifier`, unless there is a `tree`.
    **options
        Growth options of `C45Classifier`. They override those of the `method` and the `tree`.

    Returns
    -------
    DataFrame
        A row for each column's best test. `gain` is in bits, less `threshold_cost`, which is
        log2(`n_cuts`) per case. `entropy` and `gini` are what is left among the known cases after
        the test. `verdict` says why it won or lost. `attrs` holds the node's own `cases`,
        `entropy` and `gini`. A criterion that has no column of its name adds `score`, by which
        the tests were ranked.

    Examples
    --------
    >>> scores = split_scores([["a"], ["a"], ["b"], ["b"]], ["no", "no", "yes", "yes"])
    >>> scores["gain"].to_dict()
    {'x0': 1.0}
    """
    if tree is None:
        if node != 0:
            raise InputError(f"Node {node!r} needs its tree. Pass tree=model.unpruned_tree_.")
        cases = encode_training(
            X,
            y,
            sample_weight,
            categorical_features=categorical_features,
            weight_kind=weight_kind,
            class_weight=class_weight,
        )
        weights = cases.weights
    elif not isinstance(tree, Tree):
        raise InputError(f"This {type(tree).__name__} is no Tree. Pass tree=model.unpruned_tree_.")
    elif categorical_features is not None or class_weight is not None:
        raise InputError("The tree has its own categorical_features and class_weight. Omit them.")
    else:
        cases = training_cases(tree, (X, y, sample_weight))
        weights = weights_at(tree, node, cases)
    own = vars(tree.growth) if tree and tree.growth else {}
    if method is not None:
        one_of(BOOK_METHODS).check("method", method)
        own = own | BOOK_METHODS[method]
    growth = GrowthOptions.from_names("split_scores", own | options)

    if weights is not None and not weights.any():
        raise InputError(f"No training case reaches node {node}. Choose a node that is not empty.")
    indexed = IndexedCases(cases, growth)
    return score_table(indexed, weights, indexed.score(weights))


def score_table(indexed: IndexedCases, weights: Any, scores: list[dict[str, Any]]) -> pd.DataFrame:
    """The table of `split_scores`, from the kernel's scores for cases with these weights."""
    cases, growth = indexed.cases, indexed.options
    classes = np.bincount(cases.labels, weights)[None, :]
    rows = [
        _row(attribute, score, classes.sum(), growth.criterion) | {"verdict": verdict}
        for attribute, score, verdict in zip(
            cases.schema.attributes, scores, _verdicts(scores, growth.criterion), strict=True
        )
    ]
    columns = list(_COLUMNS) if growth.criterion in _COLUMNS else ["score", *_COLUMNS]
    frame = pd.DataFrame(rows, pd.Index(cases.schema.names, name="attribute"), columns)
    frame.attrs.update(_impurities(classes).items(), cases=float(classes.sum()))
    return frame


def _verdicts(scores: list[dict[str, Any]], criterion: Any) -> list[str]:
    name = criterion.replace("_", " ") if criterion in _COLUMNS else "score"
    verdicts = [_VERDICTS[s["verdict"]].format(criterion=name) for s in scores]
    for j, score in enumerate(scores):
        if score["verdict"] == _core.Verdict.NO_GAIN and not score["threshold_cost"]:
            verdicts[j] = "no gain"
    merits = {
        j: score["score"]
        for j, score in enumerate(scores)
        if score["verdict"] in (_core.Verdict.CHOSEN, _core.Verdict.LOWER_SCORE)
    }
    good_enough = max(merits.values(), default=0) - _core.TIE_TOLERANCE
    for j, merit in merits.items():
        if merit >= good_enough and scores[j]["verdict"] != _core.Verdict.CHOSEN:
            verdicts[j] = "ties with an earlier column"
    return verdicts


def _impurities(table: NDArray[Any]) -> dict[str, float]:
    table = table.astype(float)
    return {
        name: float(_core.impurities(table, _core.Impurity[name.upper()]).sum() / table.sum())
        for name in ("entropy", "gini")
    }


def _row(
    attribute: Attribute, score: dict[str, Any], weight: float, criterion: Any
) -> dict[str, Any]:
    from scipy.special import chdtrc

    if "table" not in score:
        return {"n_cuts": 0}
    table = score["table"]
    row: dict[str, Any] = score | _impurities(table)
    if CRITERIA[criterion].impurity != "ENTROPY":  # The kernel's gain is then not in bits.
        before = _impurities(table.sum(axis=0, keepdims=True))["entropy"]
        row["gain"] = table.sum() / weight * (before - row["entropy"])
    row["gain_ratio"] = row["gain"] / row["split_info"] if row["split_info"] > 0 else np.nan
    row["p_value"] = chdtrc(score["freedom"], score["chi_square"]) if score["freedom"] else np.nan
    if "threshold" in score:
        row["threshold"] = attribute.decode_threshold(score["threshold"])
    if "branch_of_value" in score:
        row["subsets"] = [
            list(members(attribute, score["branch_of_value"][: len(attribute.values)], branch))
            for branch in range(len(table))
        ]
    return row
