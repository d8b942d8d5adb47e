"""Pruning by hand, by the user's rule or class, and with the user's priors."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from plain_pruning import outline

from c45 import C45Classifier, InputError, Tree, datasets
from c45.pruning import MEP, Cut, LeafCost, Pruner, Where
from c45.pruning.sweeps import bottom_up


def node(*children):
    counts = np.sum([child["distribution"] for child in children], axis=0)
    return {"distribution": counts, "children": children}


def leaf(*counts):
    return {"distribution": counts}


TREE = Tree.from_dict(
    node(node(leaf(9, 1), leaf(6, 4)), node(leaf(0, 5), leaf(2, 0))), classes=["yes", "no"]
)


@pytest.mark.parametrize(
    ("pruner", "expected"),
    [
        (Cut([2]), [[[], []], []]),
        (Cut(1), [[], [[], []]]),
        (Cut([1, 0]), []),
        (Cut([]), outline(TREE)),
        (Cut([3]), outline(TREE)),
        (Where(lambda tree: tree.weight < 10), [[[], []], []]),
        (LeafCost(lambda tree: tree.errors), [[], [[], []]]),
    ],
)
def test_the_chosen_nodes_become_leaves(pruner, expected):
    assert outline(TREE.prune(pruner)) == expected


@pytest.mark.parametrize(
    ("pruner", "message"),
    [
        (Cut([7]), "Nodes run from 0 to 6"),
        (Cut([-1]), "Nodes run from 0 to 6"),
        (Cut(TREE.weight < 10), "Use Where"),
        (Where(TREE.weight < 10), "not a function"),
        (Where(lambda tree: True), "True or False for each of the 7 nodes"),
        (Where(lambda tree: tree.weight), "True or False"),
        (LeafCost(lambda tree: tree.tests.threshold), "NaN for node 0"),
    ],
)
def test_a_rule_that_does_not_fit_is_refused(pruner, message):
    with pytest.raises(InputError, match=message):
        TREE.prune(pruner)


def test_a_users_class_is_a_method_like_any_other():
    @dataclass(frozen=True)
    class Penalty(Pruner):
        price: float = 0

        def judge(self, tree, evidence):
            return bottom_up(tree, tree.errors + self.price)

    model = C45Classifier(pruning=Penalty()).set_params(pruning__price=20)
    assert model.fit(*datasets.load("iris")).tree_.n_leaves == 3


@pytest.mark.parametrize(
    "priors", [[0.9, 0.1], {"no": 0.1, "yes": 0.9}, pd.Series({"no": 0.1, "yes": 0.9})]
)
def test_priors_go_by_name_or_in_the_order_typed(priors):
    root = TREE.prune(MEP(m=10, priors=priors)).trace.iloc[-1]
    assert root.as_leaf == pytest.approx(1 - (17 + 9) / (27 + 10))


@pytest.mark.parametrize("priors", [[1], [0.5, 0.6], [2, -1], {"yes": 1}, "equal", ["a", "b"]])
def test_priors_that_do_not_fit(priors):
    with pytest.raises(InputError, match="add up to 1, one for each of 'yes'"):
        TREE.prune(MEP(m=2, priors=priors))
