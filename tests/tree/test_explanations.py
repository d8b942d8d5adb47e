"""Split scores, why a node is a leaf, and the trace of subtree raising."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from c45 import C45Classifier, ID3Classifier, InputError, Tree, datasets, split_scores
from c45.pruning import PEP, Cut
from support.tables import random_table

OPTIONS = [
    {},
    {"criterion": "gain", "threshold": "midpoint"},
    {"criterion": "gini", "categorical_splits": "binary", "threshold": "node"},
    {"chi_square": 0.05, "mdl_correction": False},
    {"class_weight": "balanced", "min_samples_leaf": 3},
]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("seed", [1, 2])
def test_split_scores_agree_with_the_tree_at_every_node(seed, options):
    rows = random_table(seed, rows=80, weights=("unit", "real")[seed % 2])
    tree = C45Classifier(collapse=False, **options).fit(*rows).unpruned_tree_
    assert tree.n_nodes > 1
    for node in np.flatnonzero(tree.weight):
        scores = split_scores(*rows, tree=tree, node=node)
        best = scores[scores.verdict == "best"]
        assert scores.attrs["cases"] == pytest.approx(tree.weight[node])
        if tree.is_leaf[node]:
            assert best.empty or "acceptable test" not in tree.why_leaf(node)
            continue
        first = tree.condition(tree.shape.first_child[node])
        assert best.index.tolist() == [first.attribute]
        assert best.split_info.item() == pytest.approx(tree.split_info[node])
        if first.op == "<=":
            assert best.threshold.item() == first.value
        if first.op == "in":
            assert best.subsets.item()[0] == list(first.value)


@pytest.mark.parametrize("criterion", ["gain_ratio", "gini"])
@pytest.mark.parametrize("seed", range(5))
def test_split_scores_agree_with_scipy(seed, criterion):
    X, y, _ = random_table(seed, kinds=["category", "category", "distinct", "few"])
    for name, row in split_scores(X, y, criterion=criterion).dropna(subset="gain").iterrows():
        known = X[name].dropna()
        table = pd.crosstab(known if known.dtype == "category" else known > row.threshold, y).values
        sizes = table.sum(axis=1)
        left = np.average(stats.entropy(table, base=2, axis=1), weights=sizes)
        gain = len(known) / len(X) * (stats.entropy(table.sum(axis=0), base=2) - left)
        gini = np.average(1 - ((table / sizes[:, None]) ** 2).sum(axis=1), weights=sizes)
        split_info = stats.entropy([*sizes, len(X) - len(known)], base=2)
        test = stats.chi2_contingency(table, correction=False)
        found = [row.gain + row.threshold_cost, row.entropy, row.gini, row.split_info]
        assert found == pytest.approx([gain, left, gini, split_info])
        assert [row.chi_square, row.p_value] == pytest.approx([test.statistic, test.pvalue])
        assert row.gain_ratio == pytest.approx(row.gain / split_info)


def test_each_attribute_has_its_reason_for_losing():
    columns = {
        "good": "aaaabbbb",
        "twin": "aaaabbbb",
        "finer": "aaccbbbb",
        "weak": "aaabbbba",
        "rare": "abbbbbbb",
        "flat": "aaaaaaaa",
    }
    X = pd.DataFrame({name: list(text) for name, text in columns.items()})
    X["noise"], y = [1, 3, 5, 7, 2, 4, 6, 8], list("ppppqqqq")
    assert split_scores(X, y).verdict.tolist() == [
        "best",
        "ties with an earlier column",
        "a worse gain ratio",
        "gain below the average",
        "too few cases on its branches",
        "one value only",
        "no gain after the threshold cost",
    ]
    assert split_scores(X, y, chi_square=0.01).verdict["weak"] == "chi-square not significant"


def test_split_scores_refuse_what_they_cannot_use():
    X, y = pd.DataFrame({"x": pd.Categorical(list("aabb"), list("abc"))}), [0, 0, 1, 1]
    tree = ID3Classifier().fit(X, y).tree_
    for arguments, message in [
        ({"node": 1}, "needs its tree"),
        ({"tree": tree, "node": 3}, "No training case reaches"),
        ({"tree": tree, "node": 4}, "There is no node 4"),
        ({"tree": tree, "class_weight": "balanced"}, "has its own"),
        ({"criteria": "gain"}, "no option 'criteria'"),
    ]:
        with pytest.raises(InputError, match=message):
            split_scores(X, y, **arguments)


@pytest.mark.parametrize(
    ("x", "y", "options", "reason"),
    [
        ("aabb", "pppp", {}, "one class"),
        ("abb", "pqq", {}, "fewer than 4 cases"),
        ("aabb", "ppqq", {"min_samples_split": 9}, "fewer than 9 cases"),
        ("aabb", "ppqq", {"max_depth": 0}, "max_depth=0"),
        ("aaaa", "ppqq", {}, "no column gave an acceptable test"),
        ("aabb", "ppqq", {"chi_square": 0.01}, "no column gave an acceptable test"),
        ("aabb", "ppqq", {"min_impurity_decrease": 2}, "min_impurity_decrease=2"),
        ("aabb", "ppqq", {"min_gain": 1.01}, "below min_gain=1.01"),
        ("aaabbb", "pppppq", {}, "collapsed"),
        ("aaabbb", "pppppq", {"collapse": False}, "pruned by EBP"),
    ],
)
def test_why_the_root_is_a_leaf(x, y, options, reason):
    tree = C45Classifier(**options).fit([[value] for value in x], list(y)).tree_
    assert reason in tree.why_leaf()


def test_why_other_nodes_are_leaves():
    X = pd.DataFrame({"x": pd.Categorical(list("aabb"), list("abc"))})
    tree = ID3Classifier().fit(X, [0, 0, 1, 1]).tree_
    assert "predicts as its parent" in tree.why_leaf(tree.find("x = c"))
    assert "typed in" in Tree.from_dict(tree.to_dict()).why_leaf(1)
    assert tree.prune(Cut([0])).why_leaf() == "Its subtree was pruned by Cut(nodes=[0])."
    assert "one class" in tree.prune(PEP("none")).why_leaf(1)
    with pytest.raises(InputError, match="not a leaf: it tests 'x'"):
        tree.why_leaf(0)


@pytest.fixture(scope="module")
def raised():
    return C45Classifier().fit(*datasets.load("credit-g"))


def test_a_leaf_that_raising_has_filled_says_so():
    tree = C45Classifier(min_cases=1).fit(*datasets.load("soybean")).tree_
    reasons = {
        leaf: tree.why_leaf(leaf) for leaf in np.flatnonzero(tree.is_leaf & (tree.errors > 0))
    }
    outgrown = [why for why in reasons.values() if "one class" in why or "No training" in why]
    assert outgrown
    assert all("raising has since sent it more" in why for why in outgrown)


def test_after_raising_the_trace_leaves_out_the_test_that_went(raised):
    full, gone, shortened = raised.unpruned_tree_, set(), 0
    for row in raised.tree_.trace.itertuples():
        steps = [
            node for node in full.shape.path(row.node)[1:] if full.shape.parent[node] not in gone
        ]
        assert row.conditions == (" and ".join(str(full.condition(n)) for n in steps) or "(root)")
        shortened += len(steps) < len(full.conditions(row.node))
        if row.decision == "raise":
            gone.add(row.node)
    assert shortened
