"""Pruning for the least cost: against plain pruning, brute force and sums done by hand."""

from functools import cache
from itertools import product
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest

import c45
from c45.pruning import CCP, EBP, MDL, MEP, METHODS, PEP, REP, EarlyStopping, MaxLeaves

SETTINGS = [
    *({"pruning": name} for name in METHODS),
    {"pruning": EBP(raising=False, bound="binomial")},
    {"pruning": EBP(bound="binomial"), "categorical_splits": "subsets"},
    {"pruning": CCP(alpha=0.01)},
    {"pruning": None},
    {"soft_thresholds": True},
    {"window_trials": 2},
    {"smoothing": "parent"},
]


@cache
def table(name):
    """With a tenth of the cells unknown, so that cases are divided."""
    X, y = c45.datasets.load(name)
    X, y = X[:300], y[:300]
    return X.mask(np.random.default_rng(0).random(X.shape) < 0.1), y


def random_costs(n_classes, seed=0):
    costs = np.random.default_rng(seed).integers(1, 9, (n_classes, n_classes)).astype(float)
    costs[0, 1] = 1
    return costs * (1 - np.eye(n_classes))


def assert_alike(X, y, settings, first, second):
    a, b = (c45.C45Classifier(cost_matrix=c, **settings).fit(X, y) for c in (first, second))
    for part in (
        "shape.n_children",
        "tests.attribute",
        "tests.threshold",
        "distribution",
        "label",
        "prediction",
    ):
        np.testing.assert_array_equal(*map(attrgetter(part), (a.tree_, b.tree_)))
    np.testing.assert_array_equal(a.predict(X), b.predict(X))
    np.testing.assert_allclose(a.predict_proba(X), b.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("name", ["credit-g", "glass"])
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_equal_costs_give_the_plain_tree(name, settings):
    X, y = table(name)
    assert_alike(X, y, settings, None, 1 - np.eye(y.nunique()))


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_neither_the_unit_nor_a_cost_that_any_answer_pays_matters(settings):
    X, y = table("glass")
    costs = random_costs(6)
    assert_alike(X, y, settings, costs, costs * 1e-7)
    assert_alike(X, y, settings, costs, costs * 730 + np.arange(-3, 3)[:, None])


def prunings(tree, node=0):
    """The leaves of every pruning."""
    below = [prunings(tree, child) for child in tree.shape.children(node)]
    return [(node,), *(sum(parts, ()) for parts in product(*below) if below)]


def small_problem(seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.integers(4, size=(160, 3)), columns=list("abc"))
    y = (X.a + X.b * (random.random(160) < 0.7)).to_numpy() % 3
    costs = random_costs(3, seed)
    tree = c45.ID3Classifier(max_depth=4, cost_matrix=costs).fit(X[:100], y[:100]).tree_
    return tree, costs, (X[100:], y[100:])


@pytest.mark.parametrize("seed", range(8))
def test_the_optimal_methods_match_brute_force(seed):
    tree, costs, (X, y) = small_problem(seed)
    by_label = tree.distribution @ costs
    held = tree.decision_path(X).T @ costs[y]
    held = held[np.arange(tree.n_nodes), by_label.argmin(axis=1)]
    options = [(by_label[[*p]].min(axis=1).sum(), held[[*p]].sum(), len(p)) for p in prunings(tree)]
    assert len(options) > 100

    def training_cost(pruned):
        return (pruned.distribution @ costs)[
            pruned.is_leaf, pruned.prediction[pruned.is_leaf]
        ].sum()

    pruned = tree.prune(REP(), holdout=(X, y))
    assert (costs[y, pruned.predict(X)].sum(), pruned.n_leaves) == min(o[1:] for o in options)
    for most in range(1, 12):
        pruned = tree.prune(MaxLeaves(most))
        best = min((cost, n) for cost, _, n in options if n <= most)
        assert (training_cost(pruned), pruned.n_leaves) == best
    for price in (0, 0.5, 1, 2.5, 4, 9, 20):
        pruned = tree.prune(CCP(alpha=price / 100))
        best = min((cost + price * n, n) for cost, _, n in options)
        assert (training_cost(pruned) + price * pruned.n_leaves, pruned.n_leaves) == best
    for step in CCP().path(tree).itertuples():
        assert step.cost == pytest.approx(min(c for c, _, n in options if n == step.leaves))


def test_the_standard_error_is_that_of_the_rows_costs():
    tree, costs, (X, y) = small_problem(1)
    candidates = tree.prune(CCP(), holdout=(X, y)).candidates
    assert len(candidates) > 3
    for step in candidates.itertuples():
        by_row = costs[y, tree.prune(CCP(alpha=step.alpha)).predict(X)]
        assert step.estimate == pytest.approx(by_row.mean())
        assert step.standard_error == pytest.approx(by_row.std() / np.sqrt(len(y)))


# Both leaves have a majority of "good", so the test saves no errors.
SCREEN = c45.Tree.from_dict(
    {
        "distribution": [8, 52],
        "attribute": "x",
        "threshold": 0,
        "children": [{"distribution": [0, 40]}, {"distribution": [8, 12]}],
    },
    classes=["bad", "good"],
)
SCREENED = pd.DataFrame({"x": [0] * 40 + [1] * 20}), ["good"] * 52 + ["bad"] * 8
DEAR = {("bad", "good"): 5}


@pytest.mark.parametrize("pruner", [EBP(), PEP(), MEP(), REP(), EarlyStopping()], ids=repr)
def test_a_test_that_saves_cost_but_no_errors_stays(pruner):
    rows = {"train": SCREENED, "holdout": SCREENED}
    assert SCREEN.prune(pruner, **rows).n_leaves == 1
    assert SCREEN.with_costs(DEAR).prune(pruner, **rows).n_leaves == 2


def test_and_growth_does_not_collapse_it():
    assert c45.C45Classifier(pruning=None).fit(*SCREENED).tree_.n_leaves == 1
    tree = c45.C45Classifier(pruning=None, cost_matrix=DEAR).fit(*SCREENED).tree_
    assert str(tree) == "x <= 0: good (40.0)\nx > 0: bad (20.0/12.0)"


def test_the_sums_by_hand():
    tree = SCREEN.with_costs(DEAR)

    def figures(pruner):
        return tree.prune(pruner, train=SCREENED).trace.iloc[0]

    pep = figures(PEP())
    assert (pep.as_leaf, pep.as_subtree) == (8.5 * 5, 0.5 * 5 + 12.5)
    assert pep.standard_error == pytest.approx(np.sqrt(13 * 47 / 60) * 15 / 13)
    mep = figures(MEP())
    assert (mep.as_leaf, mep.as_subtree) == pytest.approx(
        (45 / 62, (40 * 5 / 42 + 20 * 13 / 22) / 60)
    )

    def wilson(n, e):
        return (e + 0.5 + np.sqrt(e * (1 - e / n) + 0.25)) * n / (n + 1)

    for raising in (True, False):
        ebp = figures(EBP(bound="normal", z=1, raising=raising))
        expected = 5 * wilson(60, 8), 5 * wilson(40, 0) + wilson(20, 12)
        assert (ebp.as_leaf, ebp.as_subtree) == pytest.approx(expected)


def test_raising_ends_with_the_estimate_of_the_tree_that_it_gives():
    X, y = c45.datasets.load("vehicle")
    tree = c45.C45Classifier(cost_matrix=random_costs(4)).fit(X, y).tree_
    assert (tree.trace.decision == "raise").any()
    estimate = EBP().estimated_errors(tree)[tree.is_leaf].sum()
    assert tree.trace.as_subtree.iloc[-1] == pytest.approx(estimate)


@pytest.mark.parametrize("bound", ["release8", "j48", "binomial", "normal"])
def test_a_leaf_may_be_wrong_about_all_its_cases(bound):
    tree = c45.Tree.from_dict({"distribution": [4, 4, 0]}).with_costs({(0, 1): 9, (1, 0): 9})
    assert EBP(bound=bound).estimated_errors(tree) == pytest.approx([8])


def test_mdl_takes_no_notice():
    X, y = table("glass")
    tree = c45.ID3Classifier().fit(X, y).tree_
    pruned = tree.with_costs(random_costs(6)).prune(MDL())
    assert str(pruned) == str(tree.prune(MDL()).with_costs(random_costs(6)))


@pytest.mark.parametrize("method", ["ccp", "bootstrap"])
def test_trees_are_regrown_with_the_costs(method):
    X, y = table("credit-g")
    model = c45.C45Classifier(pruning=method, cost_matrix=DEAR).fit(X, y)
    again = model.unpruned_tree_.prune(METHODS[method](), train=(X, y))
    assert again.candidates.equals(model.tree_.candidates)
    assert again.candidates.estimate.iloc[-1] == pytest.approx((y == "good").mean(), abs=0.02)
