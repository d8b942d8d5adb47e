"""A shared pruning set against separate fits, and the optimal tree against every pruning."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import clone

import c45
from c45 import C45Classifier, InputError, compare
from c45.comparison import Optimal, folds
from c45.pruning import MEP, METHODS, Cut, make_pruner

DESIGN = {"repeats": 2, "test_share": 0.3, "pruning_share": 0.3}


class Subclass(C45Classifier):
    pass


def trees(**methods):
    return {name: C45Classifier(pruning=method) for name, method in methods.items()}


@pytest.mark.parametrize("variant", ["declared", "text", "weights"])
def test_scores_are_those_of_separate_fits(variant):
    X, y = c45.datasets.load("vote")
    if variant == "text":
        X = X.astype(object)
    weights = np.linspace(0.1, 1.5, len(y)) if variant == "weights" else None
    learners = trees(**{name: name for name in METHODS}, none=None, chosen=MEP("auto")) | {
        "balanced": C45Classifier(pruning="rep", class_weight="balanced"),
        "costly": C45Classifier(pruning="rep", cost_matrix=[[0, 5], [1, 0]]),
        "subclass": Subclass(pruning="rep"),
        "rules": c45.C45RulesClassifier(),
    }
    result = compare(learners, {"d": (X, y, weights)}, **DESIGN)
    assert len(result.scores) == 2 * len(learners)

    def rows(positions):
        return X.iloc[positions], y.iloc[positions], None if weights is None else weights[positions]

    for row in result.scores.itertuples():
        (train, test), pruning = (
            result.splits["d"][row.repeat],
            result.pruning_sets["d"][row.repeat],
        )
        growing = np.setdiff1d(train, pruning)
        assert (len(growing), len(pruning), len(test)) == (213, 92, 130)
        model = clone(learners[row.learner])
        pruner = make_pruner(getattr(model, "pruning", None))
        holdout = {"holdout": rows(pruning)} if pruner and pruner.uses_holdout else {}
        model.fit(*rows(growing), **holdout)
        assert row.error == pytest.approx(1 - model.score(*rows(test))), row.learner
        assert row.learner == "rules" or row.nodes == model.tree_.n_nodes


@pytest.mark.parametrize("count", [1, 2])
def test_one_tree_is_grown_for_all_methods(monkeypatch, count):
    sizes, grow = [], folds.grow
    monkeypatch.setattr(
        folds, "grow", lambda cases, *rest: sizes.append(cases.total_weight) or grow(cases, *rest)
    )
    learners = trees(a=Optimal(), b="rep", c="ccp", d="ebp", e=MEP("auto"), f="cvp", g=None)
    X, y = c45.datasets.load("diabetes")
    rows = X[:200], y[:200], None if count == 1 else [count] * 200
    assert compare(learners, {"d": rows}, weight_kind="counts", **DESIGN).failures.empty
    assert sizes == [98 * count] * 2


def cut_sets(tree, node=0):
    """Every pruning, as the nodes to cut."""
    yield [node]
    if children := np.flatnonzero(tree.shape.parent[1:] == node).tolist():
        for parts in product(*(list(cut_sets(tree, child + 1)) for child in children)):
            yield [cut for part in parts for cut in part]


@pytest.mark.parametrize("pruning_share", [None, 0.3])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_no_pruning_beats_the_optimal_one(pruning_share, class_weight):
    X, y = c45.datasets.load("diabetes")
    model = C45Classifier(pruning=Optimal(), max_depth=4, class_weight=class_weight)
    result = compare({"o": model}, "diabetes", 3, 1, pruning_share=pruning_share)
    assert len(result.scores) == 3
    for row, (train, test) in zip(
        result.scores.itertuples(), result.splits["diabetes"], strict=True
    ):
        if pruning_share:
            train = np.setdiff1d(train, result.pruning_sets["diabetes"][row.fold])
        grown = clone(model).set_params(pruning=None).fit(X.iloc[train], y.iloc[train]).tree_
        prunings = (grown.prune(Cut(nodes)) for nodes in cut_sets(grown))
        best = min(((t.predict(X.iloc[test]) != y.iloc[test]).mean(), t.n_leaves) for t in prunings)
        assert (row.error, row.leaves) == pytest.approx(best)


def test_over_and_under_pruning():
    learners = trees(best=Optimal(), stump=Cut([0]), none=None, same=Optimal())
    result = compare(learners, "diabetes", **DESIGN | {"repeats": 10})
    leaves = result.scores.pivot(index="repeat", columns="learner", values="leaves")
    summary = result.summary("leaves", t_test="plain")
    assert summary.verdicts.loc["diabetes"].tolist() == ["over", "under", "tie"]
    expected = stats.ttest_rel(leaves["none"], leaves["best"]).pvalue
    assert summary.p_values["none"].item() == pytest.approx(expected)
    assert ["over/tie/under", "1/0/0", "0/0/1", "0/1/0"] in map(str.split, str(summary).split("\n"))
    assert result.summary("error").verdicts["stump"].item() == "loss"
    assert result.summary("leaves", "none").verdicts["stump"].item() == "win"


def test_optimal_never_makes_do_with_other_rows():
    with pytest.raises(InputError, match="needs the test rows"):
        C45Classifier(pruning=Optimal()).fit(*c45.datasets.load("iris"))
    result = compare({"sub": Subclass(pruning=Optimal())}, "iris", **DESIGN)
    assert result.scores.empty
    assert "needs the test rows" in result.failures.message[0]


def test_a_set_too_small_for_a_pruning_set_fails_only_the_methods_that_need_one():
    data = {"d": (pd.DataFrame({"x": [1, 2, 3]}), [0, 1, 0])}
    result = compare(trees(rep="rep", ebp="ebp"), data, splits=[([0, 1], [2])], pruning_share=0.3)
    assert result.scores.learner.tolist() == ["ebp"]
    assert "too few training rows" in result.failures.message.item()


def test_two_jobs_give_the_same_scores():
    learners = trees(best=Optimal(), rep="rep")
    one, two = (compare(learners, "vote", n_jobs=n, **DESIGN).scores for n in (1, 2))
    assert one[["error", "nodes"]].equals(two[["error", "nodes"]])
