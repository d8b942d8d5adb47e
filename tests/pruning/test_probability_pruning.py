"""Pruning by the loss of the probabilities, against brute force over all prunings."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from plain_pruning import children, grown_tree, leaves, outline, prunings, smallest_best, typed_tree

import c45
from c45.pruning import CCP, Brier, LeafPrice, LogLoss, MaxLeaves
from c45.schema import Resampler, encode_training

METHODS = {"entropy": LogLoss, "gini": Brier}
each_impurity = pytest.mark.parametrize("impurity", METHODS)


def entropy(counts):
    return sum(n * np.log2(sum(counts) / n) for n in counts if n)


def gini(counts):
    return sum(n * (1 - n / sum(counts)) for n in counts if n)


def priced(tree, cost):
    """The tree's dicts by node number, each with its `cost` as a leaf."""
    nodes = [tree.to_dict()]
    for node in nodes:
        node["cost"] = cost(node["distribution"])
        nodes += children(node)
    return nodes


def by_impurity(tree, impurity):
    return priced(tree, entropy if impurity == "entropy" else gini)


def cost(pruning):
    return sum(leaf["cost"] for leaf in leaves(pruning))


def row_losses(tree, X, y, impurity):
    chances, truth = tree.predict_proba(X), np.asarray(y)[:, None] == tree.schema.classes
    if impurity == "gini":
        return ((chances - truth) ** 2).sum(axis=1) + ~truth.any(axis=1)
    return -np.log2(np.maximum((chances * truth).sum(axis=1), 0.001))


@each_impurity
@pytest.mark.parametrize("seed", range(10))
def test_ccp_gives_the_smallest_pruning_of_least_impurity_and_price(seed, impurity):
    tree = typed_tree(seed)
    candidates, path = prunings(by_impurity(tree, impurity)[0]), CCP(impurity=impurity).path(tree)
    alphas = path.alpha.to_numpy()
    for step, alpha in [*enumerate(alphas), *enumerate((alphas[:-1] + alphas[1:]) / 2)]:
        price = alpha * tree.weight[0]
        best = smallest_best(candidates, lambda p, a=price: cost(p) + a * len(leaves(p)))
        assert outline(tree.prune(CCP(alpha, impurity=impurity))) == outline(best)
        assert outline(tree.prune(METHODS[impurity](alpha))) == outline(best)
        assert path.leaves[step] == len(leaves(best))
        assert path[impurity][step] == pytest.approx(cost(best), abs=1e-9)


@each_impurity
@pytest.mark.parametrize("seed", range(4))
def test_the_trace_of_ccp_has_the_impurity_saved_by_each_leaf(seed, impurity):
    tree = typed_tree(seed)
    nodes, trace = by_impurity(tree, impurity), tree.prune(METHODS[impurity](0.03)).trace
    assert len(trace) == 7
    for row in trace.itertuples():
        node = nodes[row.node]
        saved = (node["cost"] - cost(node)) / (len(leaves(node)) - 1) / tree.weight[0]
        assert row.g == pytest.approx(saved, abs=1e-12)
        assert (row.decision == "prune") == (row.cut_at <= 0.03)


@each_impurity
@pytest.mark.parametrize("seed", range(10))
def test_max_leaves_gives_the_least_impurity_for_its_size(seed, impurity):
    tree = typed_tree(seed)
    candidates = prunings(by_impurity(tree, impurity)[0])
    for limit in range(1, tree.n_leaves + 2):
        best = smallest_best([p for p in candidates if len(leaves(p)) <= limit], cost)
        pruned = tree.prune(MaxLeaves(limit, impurity))
        root = pruned.trace.iloc[0]
        assert pruned.n_leaves == root.leaves == len(leaves(best))
        assert_allclose([cost(by_impurity(pruned, impurity)[0]), root.as_subtree], cost(best))


@pytest.mark.parametrize("seed", range(16))
def test_leaf_price_gives_the_smallest_of_the_cheapest_prunings(seed):
    tree, rng = typed_tree(seed), np.random.default_rng(seed)
    price, per_bit, per_error = rng.uniform(0, [1.5, 1, 1])
    totals, costs = tree.distribution[0], 1 - np.eye(len(tree.schema.classes))
    if seed % 4 > 1:
        costs[0, 1] = 5
        tree = tree.with_costs(costs)
    factors = np.array([n and totals.sum() / np.sqrt(totals).sum() / np.sqrt(n) for n in totals])

    def as_leaf(counts):
        losses = np.array(counts) @ costs
        return price + per_bit * entropy(factors * counts) + per_error * losses.min()

    nodes = priced(tree, as_leaf)
    for limit in (None, 1, 2, 4, 7):
        allowed = [p for p in prunings(nodes[0]) if len(leaves(p)) <= (limit or tree.n_leaves)]
        pruned = tree.prune(LeafPrice(price, per_bit, per_error, limit))
        assert outline(pruned) == outline(smallest_best(allowed, cost))
        assert_allclose(pruned.trace.as_leaf, [nodes[n]["cost"] for n in pruned.trace.node])
    for row in tree.prune(LeafPrice(price, per_bit, per_error)).trace.itertuples():
        assert row.as_subtree == pytest.approx(min(map(cost, prunings(nodes[row.node])[1:])))
        assert (row.decision == "prune") == (row.as_leaf <= row.as_subtree)


@each_impurity
@pytest.mark.parametrize("seed", range(0, 8, 2))
def test_on_a_holdout_the_pruning_of_least_loss_is_chosen(seed, impurity):
    tree, _, (X, y, weights) = grown_tree(seed, collapse=False)
    method = METHODS[impurity]
    pruned = tree.prune(method(), holdout=(X, y, weights))
    steps = [tree.prune(method(alpha)) for alpha in pruned.candidates.alpha]
    losses = np.array([np.average(row_losses(t, X, y, impurity), weights=weights) for t in steps])
    assert_allclose(pruned.candidates.estimate, losses)
    assert outline(pruned) == outline(steps[np.flatnonzero(losses <= losses.min() + 1e-9)[-1]])


@each_impurity
def test_cross_validation_scores_trees_that_are_fitted_one_by_one(impurity):
    X, y = c45.datasets.load("iris")
    method = METHODS[impurity]
    candidates = c45.ID3Classifier(pruning=method(folds=3)).fit(X, y).tree_.candidates
    alphas, losses = candidates.alpha.to_numpy(), np.zeros((len(candidates), len(y)))
    for held in Resampler.of(encode_training(X, y), 0).folds(3):
        tree = c45.ID3Classifier().fit(X[held == 0], y[held == 0]).tree_
        for step, alpha in enumerate([*np.sqrt(alphas[:-1] * alphas[1:]), 10]):
            pruned = tree.prune(method(alpha))
            losses[step, held > 0] = row_losses(pruned, X[held > 0], y[held > 0], impurity)
    assert_allclose(candidates.estimate, losses.mean(axis=1))
    assert_allclose(candidates.standard_error, losses.std(axis=1) / np.sqrt(len(y)))
    assert candidates.estimate[candidates.chosen].item() == pytest.approx(losses.mean(axis=1).min())


@pytest.mark.parametrize("pruning", ["log_loss", "brier", MaxLeaves(2, "gini")], ids=str)
def test_a_test_that_changes_only_the_risk_is_kept(pruning):
    X, y = pd.DataFrame({"x": ["a"] * 100 + ["b"] * 100}), [1] * 30 + [0] * 168 + [1] * 2
    assert c45.C45Classifier().fit(X, y).tree_.n_leaves == 1
    model = c45.C45Classifier(pruning=pruning).fit(X, y)
    assert_allclose(model.predict_proba(X[::100])[:, 1], [0.3, 0.02])
