"""The books' pruning examples and their errata, against figures recomputed to four decimals."""

from functools import partial
from textwrap import dedent

import numpy as np
import pandas as pd
import pytest

import c45
from c45.pruning import CCP, EBP, MEP, PEP, REP, Cut, EarlyStopping, LeafCost

near = partial(pytest.approx, abs=1e-4)
book_ebp = partial(EBP, raising=False, slack=0)
PEP_FIGURES = ("as_leaf", "as_subtree", "standard_error")


def nested(counts):
    """A tuple is a leaf's class counts, and a list holds the branches of a test."""
    if isinstance(counts, tuple):
        return {"distribution": counts}
    children = [nested(child) for child in counts]
    return {
        "distribution": sum(np.array(c["distribution"]) for c in children),
        "children": children,
    }


def typed(counts):
    return c45.Tree.from_dict(nested(counts))


def judged(pruned, node, columns=("as_leaf", "as_subtree")):
    return pruned.trace.set_index("node").loc[node, [*columns, "decision"]].tolist()


def limits(tree, **options):
    return EBP(**options).estimated_errors(tree) / tree.weight


EDUCATION = [(6, 0), (9, 0), (0, 1)]
HEALTH_PLAN = [(4, 2), (1, 1), (4, 2)]
NODE_27 = [(0, 3, 2), (15, 0, 0)]
NODE_26 = [NODE_27, [(4, 3, 3), (1, 3, 1)]]
BRATKO = [[(3, 2), (1, 0)], [[(1, 1), (0, 1)], (1, 0)]]
EIGHTY = [[[(44, 1), (2, 3)], [(4, 0), (0, 6)]], [(5, 2), (0, 13)]]


@pytest.mark.parametrize(
    ("bound", "one_in_16"), [("release8", 0.1567), ("binomial", 0.1596), ("j48", 0.1547)]
)
def test_education_limits(bound, one_in_16):
    assert limits(typed(EDUCATION), bound=bound) == near([one_in_16, 0.2063, 0.1428, 0.75])


@pytest.mark.parametrize(("bound", "as_leaf"), [("release8", 2.5069), ("binomial", 2.5538)])
def test_education_becomes_a_leaf_of_the_first_class(bound, as_leaf):
    pruned = typed(EDUCATION).prune(book_ebp(bound=bound))
    assert judged(pruned, 0) == near([as_leaf, 3.2726, "prune"])
    assert (pruned.n_nodes, pruned.to_dict()["label"]) == (1, 0)


def test_one_level_above_education():
    tree = typed([(151, 0), (1, 0), EDUCATION])
    assert judged(tree.prune(book_ebp()), 0) == near([2.6101, 4.6368, "prune"])
    assert judged(tree.prune(book_ebp(bound="binomial")), 0, ["as_leaf"]) == near([2.6791, "prune"])


def test_quinlans_pruned_vote_tree_from_its_counts():
    tree = typed([(167, 1), (11, 112), [(3, 0), (3, 1), (0, 2)]]).prune(EBP(raising=False))
    assert (tree.n_nodes, tree.errors[tree.is_leaf].sum()) == (7, 13)
    estimates = EBP().estimated_errors(tree)[tree.is_leaf]
    assert estimates.round(1).tolist() == [2.6, 13.9, 1.1, 2.2, 1.0]


def test_health_plan():
    tree, normal = typed(HEALTH_PLAN), {"bound": "normal", "z": 0.69}
    assert limits(tree, **normal) == near([0.4489, 0.4740, 0.7192, 0.4740])
    assert limits(tree)[1:3] == near([0.5571, 0.8981])
    as_leaf, as_subtree, decision = judged(tree.prune(book_ebp(**normal)), 0)
    assert [as_leaf / 14, as_subtree / 14, decision] == near([0.4489, 0.5090, "prune"])


def test_pep_keeps_nodes_26_and_27():
    alone = judged(typed(NODE_27).prune(PEP()), 0, PEP_FIGURES)
    assert alone == pytest.approx([5.5, 3, 1.59687, "keep"], abs=1e-5)
    assert judged(typed(NODE_26).prune(PEP()), 0, PEP_FIGURES) == near([15.5, 12, 2.8082, "keep"])


@pytest.mark.parametrize(("counts", "expected"), [(NODE_27, 1.4142), (EDUCATION, 0)])
def test_the_root_of_the_errors_as_standard_error(counts, expected):
    trace = typed(counts).prune(PEP(standard_error="sqrt_errors")).trace
    assert trace.at[0, "standard_error"] == near(expected)


def test_mep_keeps_nodes_26_and_27():
    pruned = typed(NODE_26).prune(MEP())
    assert judged(pruned, 0) == near([0.4474, 0.3663, "keep"])
    assert judged(pruned, 1) == near([0.3043, 0.2083, "keep"])


def test_alphas_of_nodes_26_and_27_count_all_200_cases():
    g = typed([NODE_26, (0, 0, 165)]).prune(CCP(alpha=0)).trace.set_index("node")["g"]
    assert g[[1, 3]].tolist() == pytest.approx([5 / 600, 0.015])


@pytest.mark.parametrize(
    ("node", "laplace", "informed"),
    [
        pytest.param(0, [0.4167, 0.3783, "keep"], [0.4000, 0.3667, "keep"], id="a"),
        pytest.param(1, [0.3750, 0.4127, "prune"], [0.3500, 0.3778, "prune"], id="b"),
        pytest.param(2, [0.5000, 0.3833, "keep"], [0.4667, 0.3917, "keep"], id="c"),
        pytest.param(5, [0.4000, 0.4444, "prune"], [0.4400, 0.4333, "keep"], id="d"),
    ],
)
def test_bratko(node, laplace, informed):
    assert judged(typed(BRATKO).prune(MEP()), node) == near(laplace)
    assert judged(typed(BRATKO).prune(MEP(m=2, priors=[0.6, 0.4])), node) == near(informed)


@pytest.mark.parametrize(
    ("node", "pep", "alpha"),
    [
        (0, [25.5, 8, 2.6833, "keep"], 0.05),
        (1, [10.5, 5, 2.1409, "keep"], 0.02917),
        (2, [5.5, 3, 1.5969, "keep"], 0.0375),
        (3, [4.5, 4, 1.9183, "prune"], 0.0125),
        (4, [4.5, 1, 0.9487, "keep"], 0.05),
    ],
)
def test_eighty(node, pep, alpha):
    assert judged(typed(EIGHTY).prune(PEP()), node, PEP_FIGURES) == near(pep)
    assert judged(typed(EIGHTY).prune(CCP(alpha=0)), node, ["g"]) == near([alpha, "keep"])


def test_eighty_path():
    path = CCP().path(typed(EIGHTY))[["alpha", "leaves", "errors"]].to_numpy()
    assert path == near(np.array([(0, 6, 5), (1 / 80, 5, 6), (3 / 80, 2, 15), (1 / 8, 1, 25)]))


def melons(first_column):
    """Zhou's tree, his validation rows, and a count of the rows that a tree gets right."""
    X, y = c45.datasets.load("watermelon_2")
    X = X[[first_column, *X.columns.drop(first_column)]]
    held = (X.index + 1).isin([4, 5, 8, 9, 11, 12, 13])
    full = c45.ID3Classifier().fit(X[~held], y[~held]).tree_
    return full, (X[held], y[held]), lambda tree: (tree.predict(X[held]) == y[held]).sum()


STUMP = "脐部 = 凹陷: 是 (4.0/1.0)\n脐部 = 稍凹: 是 (4.0/2.0)\n脐部 = 平坦: 否 (2.0)"


def test_watermelon_before_pruning():
    full, _, right = melons("脐部")
    expected = """
        脐部 = 凹陷
        |   色泽 = 青绿: 是 (1.0)
        |   色泽 = 乌黑: 是 (2.0)
        |   色泽 = 浅白: 否 (1.0)
        脐部 = 稍凹
        |   根蒂 = 蜷缩: 否 (1.0)
        |   根蒂 = 稍蜷
        |   |   色泽 = 青绿: 是 (1.0)
        |   |   色泽 = 乌黑
        |   |   |   纹理 = 清晰: 否 (1.0)
        |   |   |   纹理 = 稍糊: 是 (1.0)
        |   |   |   纹理 = 模糊: 是 (0.0)
        |   |   色泽 = 浅白: 是 (0.0)
        |   根蒂 = 硬挺: 是 (0.0)
        脐部 = 平坦: 否 (2.0)"""
    assert str(full) == dedent(expected).strip()
    assert (right(full), right(full.prune(Cut([0])))) == (3, 3)


def test_watermelon_pre_pruning():
    full, holdout, right = melons("脐部")
    pruned = full.prune(EarlyStopping(), holdout=holdout)
    assert (str(pruned), right(pruned)) == (STUMP, 5)
    # Splitting the second node would leave 4 rows right, and the third 5.
    assert (pruned.trace["as_leaf"] - pruned.trace["as_split"]).tolist() == [2, -1, 0]


def test_watermelon_post_pruning():
    full, holdout, right = melons("脐部")
    sixth, second = full.find("脐部 = 稍凹", "根蒂 = 稍蜷", "色泽 = 乌黑"), full.find("脐部 = 凹陷")
    strict = full.prune(REP(strict=True), holdout=holdout)
    assert strict.trace.query("decision == 'prune'")["node"].tolist() == [sixth, second]
    assert (right(full.prune(Cut([sixth]))), right(strict)) == (4, 5)
    usual = full.prune(REP(), holdout=holdout)
    assert (str(usual), right(usual)) == (STUMP, 5)


def test_watermelon_in_plain_column_order():
    full, holdout, right = melons("色泽")
    assert [full.gain[0], melons("脐部")[0].gain[0]] == near([0.2755, 0.2755])
    assert (right(full), right(full.prune(REP(strict=True), holdout=holdout))) == (2, 4)


@pytest.fixture(scope="module")
def days():
    X, y = c45.datasets.load("play_tennis")
    return (X[:10], y[:10]), (X[10:], y[10:])


@pytest.fixture(scope="module")
def walkthrough():
    root = nested([(2, 0), [(1, 3), [(3, 0), (0, 1)]]])
    third = root["children"][1]
    root.update(attribute="Outlook", subsets=[["Overcast"], ["Sunny", "Rain"]])
    third.update(attribute="Humidity", values=["High", "Normal"])
    third["children"][1].update(attribute="Wind", values=["Weak", "Strong"])
    return c45.Tree.from_dict(root, classes=["Yes", "No"])


def test_the_walkthrough_should_start_with_sunny(days):
    X, y = days[0]
    gini = c45.split_scores(pd.get_dummies(X["Outlook"]), y, criterion="gini")["gini"]
    assert gini[["Overcast", "Sunny"]].tolist() == near([0.4, 0.3167])
    cart = c45.ID3Classifier(criterion="gini", categorical_splits="binary").fit(X, y)
    assert ["Sunny"] in cart.tree_.to_dict()["subsets"]


def test_walkthrough_counts_are_those_of_the_rows(walkthrough, days):
    X, y = days[0]
    leaves = walkthrough.apply(X)
    assert pd.crosstab(leaves, y).to_numpy().tolist() == [[2, 0], [1, 3], [3, 0], [0, 1]]
    assert (walkthrough.predict(X) != y).sum() == 1
    assert set(walkthrough.predict(X[leaves == 3])) == {"No"}
    gini = [c45.split_scores(X[rows], y[rows]).attrs["gini"] for rows in (leaves > 1, leaves == 3)]
    assert gini == near([0.5, 0.375])
    gini_gain = walkthrough.impurity_decrease("gini") / walkthrough.weight
    assert gini_gain[[2, 4]] == near([0.125, 0.375])


def test_walkthrough_goes_from_four_leaves_to_the_root(walkthrough, days):
    assert walkthrough.prune(CCP(alpha=0)).trace["g"].tolist() == near([0.1, 0.15, 0.1])
    path = CCP().path(walkthrough)
    assert (path["leaves"].tolist(), path["alpha"].tolist()) == ([4, 1], near([0, 0.1]))
    chosen = walkthrough.prune(CCP(), holdout=days[1])
    assert (chosen.n_nodes, chosen.candidates["estimate"].tolist()) == (1, [0.25, 0.25])


def test_walkthrough_with_its_own_wrong_class_at_node_4(walkthrough, days):
    errors = walkthrough.errors.copy()
    errors[3] = 3

    def pruned(alpha):
        return walkthrough.prune(LeafCost(lambda _: errors / 10 + alpha))

    trace = pruned(0).trace
    assert ((trace["as_leaf"] - trace["as_subtree"]) / [1, 2, 3]).tolist() == near(
        [0.1, 0.05, 0.0333]
    )
    assert [pruned(1 / 30 + step).n_leaves for step in (-1e-4, 1e-4)] == [4, 1]
    X, y = days[1]
    answers = np.where(walkthrough.apply(X) == 3, "Yes", walkthrough.predict(X))
    assert (X.index[answers != y] + 1).tolist() == [11, 14]
