"""The methods that claim an optimum reach it, by brute force over all prunings."""

import numpy as np
import pytest
from plain_pruning import (
    grown_tree,
    leaves,
    outline,
    prunings,
    smallest_best,
    total,
    typed_tree,
    with_wrong,
)

from c45.pruning import CCP, REP, LeafCost, MaxLeaves


@pytest.mark.parametrize("seed", range(24))
def test_rep_gives_the_smallest_pruning_with_the_fewest_holdout_errors(seed):
    tree, _, holdout = grown_tree(seed, rows=40, max_depth=3)
    best = smallest_best(prunings(with_wrong(tree, *holdout)), lambda p: total(p, "wrong"))
    assert outline(tree.prune(REP(), holdout=holdout)) == outline(best)
    strict = with_wrong(tree.prune(REP(strict=True), holdout=holdout), *holdout)
    assert total(strict, "wrong") == pytest.approx(total(best, "wrong"))


@pytest.mark.parametrize("seed", range(0, 12, 2))
def test_without_unknowns_reps_errors_are_those_of_predict(seed):
    tree, _, (X, y, weights) = grown_tree(seed)
    pruned = tree.prune(REP(), holdout=(X, y, weights))
    root = pruned.trace.iloc[-1]
    wrong = weights[pruned.predict(X) != y].sum()
    assert min(root.as_leaf, root.as_subtree) == pytest.approx(wrong)


@pytest.mark.parametrize("seed", range(30))
def test_ccp_gives_the_smallest_pruning_of_least_cost(seed):
    tree = typed_tree(seed)
    candidates, alphas = prunings(tree.to_dict()), CCP().path(tree).alpha.to_numpy()
    for alpha in [*alphas, *(alphas[:-1] + alphas[1:]) / 2, 1]:
        price = alpha * tree.weight[0]
        best = smallest_best(candidates, lambda p, a=price: total(p, "errors") + a * len(leaves(p)))
        assert outline(tree.prune(CCP(alpha))) == outline(best)
        assert outline(tree.prune(LeafCost(lambda t, a=price: t.errors + a))) == outline(best)


@pytest.mark.parametrize("seed", range(30))
def test_max_leaves_gives_the_fewest_errors_for_its_size(seed):
    tree = typed_tree(seed)
    candidates = prunings(tree.to_dict())
    for limit in range(1, tree.n_leaves + 2):
        allowed = [p for p in candidates if len(leaves(p)) <= limit]
        best = smallest_best(allowed, lambda p: total(p, "errors"))
        pruned = tree.prune(MaxLeaves(limit))
        assert pruned.n_leaves == len(leaves(best))
        assert np.isclose(pruned.errors[pruned.is_leaf].sum(), total(best, "errors"))
