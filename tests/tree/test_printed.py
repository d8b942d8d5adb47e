"""Trees read from the text that c45, C4.5 and J48 print, and from a book's counts."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from test_references import SETS

import c45
from c45 import C45Classifier, ID3Classifier, InputError, InputWarning, Tree
from c45.pruning import CCP, EBP, MEP, PEP, REP
from support.tables import random_table
from support.trees import identifiers, load_reference

HERE = Path(__file__).parent
EIGHTY = """
t1
    t2
        t4
            t8 [44, 1]
            t9 [2, 3]
        t5
            t10 [4, 0]
            t11 [0, 6]
    t3 [5, 15]
        t6 [5, 2]
        t7 [0, 13]
"""
RELEASE_8 = """
C4.5 [release 8] decision tree generator\tMon Jan  4 10:00:00 1999
----------------------------------------

    Options:
\tFile stem <toy>

Read 20 cases (3 attributes) from toy.data

Decision Tree:

outlook = overcast: Play (4.0)
outlook = sunny:
|   humidity <= 75 [70,80]: Play (2.0)
|   humidity > 75 :[S1]
outlook = rain:
|   month in {jan,feb,
|             mar}: Don't Play (2.4/0.4)
|   month = apr: Play (3.0)

Subtree [S1]

windy = true: Don't Play (5.6/1.0)
windy = false: Play (3.0/1.0)

Simplified Decision Tree:
 Play (20.0/10.4)

Tree saved

Evaluation on training data (20 items):

\t Before Pruning           After Pruning
\t----------------   ---------------------------
\tSize      Errors   Size      Errors   Estimate

\t  10    2(10.0%)      1    8(40.0%)    (52.0%)   <<
"""


def leaves(tree):
    """Each leaf's path, class, cases and errors, in the order of the printed tree."""
    return [
        (
            [str(condition) for condition in tree.conditions(node)],
            str(tree.schema.classes[tree.prediction[node]]),
            round(float(tree.weight[node]), 2),
            round(float(tree.errors[node]), 2),
        )
        for node, _ in tree.shape.depth_first()
        if tree.is_leaf[node]
    ]


def read_back(tree):
    copy = Tree.from_text(str(tree))
    assert leaves(copy) == leaves(tree)
    assert str(copy) == str(tree)
    again = Tree.from_dict(copy.to_dict())
    assert [leaf[1:] for leaf in leaves(again)] == [leaf[1:] for leaf in leaves(tree)]
    return copy


@pytest.mark.parametrize("name", SETS)
def test_reference_trees_read_back(shared, name):
    X, y, _ = load_reference(shared, name)
    model = C45Classifier(categorical_features=identifiers(X)).fit(X, y)
    read_back(model.unpruned_tree_)
    copy, whole = read_back(model.tree_), X.dropna()
    if len(whole):
        assert list(map(str, copy.predict(whole))) == list(map(str, model.predict(whole)))


@pytest.mark.parametrize(
    "options",
    [
        {"categorical_splits": "subsets"},
        {"categorical_splits": "binary", "unknowns": "branch"},
        {"unknowns": "branch"},
        {"soft_thresholds": True},
        {"max_depth": 0},
    ],
    ids=str,
)
@pytest.mark.parametrize("seed", range(6))
def test_every_form_of_test_reads_back(seed, options):
    read_back(C45Classifier(pruning=None, **options).fit(*random_table(seed)).tree_)


@pytest.mark.parametrize("name", ["x", "Q1: age (years)", "a <= b", "纹理", "#1 |x|"])
@pytest.mark.parametrize(
    "column",
    [
        pd.date_range("2024-01-01", periods=6),
        pd.date_range("2024-01-01", periods=6, freq="7s", tz="Asia/Tokyo"),
        pd.Categorical(list("ssmmll"), list("sml"), ordered=True),
        pd.Categorical([3, 3, 1, 1, 2, 2]),
        [True, True, False, False, True, True],
        [1.5, 1.5, None, None, 2.5, 2.5],
        ["<0", "<0", "0<=X<200", "0<=X<200", "a: b (3)", "a: b (3)"],
        ["清晰", "清晰", "稍糊", "稍糊", "[0, 10]", "[0, 10]"],
    ],
)
def test_every_kind_of_column_reads_back(name, column):
    X, y = pd.DataFrame({name: column}), ["<=50K", "<=50K", "是 (2)", "是 (2)", "<=50K", "<=50K"]
    tree = ID3Classifier(unknowns="branch").fit(X, y).tree_
    assert tree.n_nodes > 1
    copy = read_back(tree)
    if copy.schema.attributes[0].kind != "ordered":  # The text lacks its last category.
        assert copy.predict(X).tolist() == y


def test_the_output_of_j48():
    tree = Tree.from_text((HERE / "j48_iris.txt").read_text())
    X, y = c45.datasets.load("iris")
    assert (tree.n_leaves, tree.n_nodes) == (5, 9)
    confusion = pd.crosstab(y.to_numpy(), tree.predict(X)).to_numpy()
    assert confusion.tolist() == [[50, 0, 0], [0, 49, 1], [0, 2, 48]]  # As in the file.


def test_binary_splits_of_j48():
    tree = Tree.from_text((HERE / "j48_binary_lenses.txt").read_text())
    assert [leaf[1:] for leaf in leaves(tree)] == [
        ("none", 12, 0),
        ("soft", 6, 1),
        ("hard", 3, 0),
        ("none", 3, 1),
    ]
    X, y = c45.datasets.load("contact_lenses")
    with pytest.warns(InputWarning, match="never saw"):
        assert (tree.predict(X) != y.to_numpy()).sum() == 2


def test_one_leaf_of_j48():
    text = "J48 pruned tree\n------------------\n: yes (14.0/5.0)\n\nNumber of Leaves  : \t1\n"
    assert leaves(Tree.from_text(text)) == [([], "yes", 14, 5)]


def test_the_output_of_release_8():
    with pytest.warns(InputWarning, match="Another tree starts at line 27"):
        tree = Tree.from_text(RELEASE_8)
    assert str(tree).splitlines() == [
        "outlook = overcast: Play (4.0)",
        "outlook = sunny",
        "|   humidity <= 75 [soft 70 to 80]: Play (2.0)",
        "|   humidity > 75",
        "|   |   windy = true: Don't Play (5.6/1.0)",
        "|   |   windy = false: Play (3.0/1.0)",
        "outlook = rain",
        "|   month in {jan, feb, mar}: Don't Play (2.4/0.4)",
        "|   month = apr: Play (3.0)",
    ]
    assert tree.distribution[0] == pytest.approx([7.6, 12.4])
    with pytest.warns(InputWarning, match="estimated errors"):
        Tree.from_text(RELEASE_8[RELEASE_8.index("Simplified") :])


def test_names_reach_the_trace_and_outlast_pruning_and_files(tmp_path):
    pruned = Tree.from_text(EIGHTY, classes=["A", "B"]).prune("pep")
    trace = pruned.trace.set_index("name").loc[["t1", "t2", "t3", "t4", "t5"]]
    assert trace.standard_error.round(2).tolist() == [2.68, 2.14, 1.60, 1.92, 0.95]  # Wei (2005)
    assert trace.decision.tolist() == ["keep", "keep", "keep", "prune", "keep"]
    assert pruned.node_names == ("t1", "t2", "t3", "t4", "t5", "t6", "t7", "t10", "t11")
    c45.save(pruned, tmp_path / "tree.json", full=True)
    loaded = c45.load(tmp_path / "tree.json")
    assert loaded.trace.equals(pruned.trace)
    assert loaded.node_names == read_back(pruned).node_names == pruned.node_names


# Zhou's (2016) hold-out example, with his seven validation rows counted by hand.
MELON = """
脐部=平坦: 否 [0, 2] holdout [0, 2]
脐部=凹陷 #2
|   色泽=青绿: 是 [1, 0] holdout [1, 1]
|   色泽=乌黑: 是 [2, 0] holdout [0, 0]
|   色泽=浅白: 否 [0, 1] holdout [1, 0]
脐部=稍凹 #3
|   根蒂=蜷缩: 否 [0, 1] holdout [0, 0]
|   根蒂=稍蜷: [2, 1]  #5
|   |   色泽=青绿: 是 [1, 0] holdout [0, 0]
|   |   色泽=乌黑 #6
|   |   |   纹理=稍糊: 是 [1, 0] holdout [0, 1]
|   |   |   纹理=清晰: 否 [0, 1] holdout [1, 0]
"""


def test_holdout_counts_stand_in_for_rows(tmp_path):
    tree = Tree.from_text(MELON, classes=["是", "否"])
    c45.save(tree, tmp_path / "tree.json")
    for same in (tree, Tree.from_dict(tree.to_dict()), c45.load(tmp_path / "tree.json")):
        trace = same.prune(REP(strict=True)).trace
        assert set(trace.name[trace.decision == "prune"]) == {"6", "2"}
        assert trace.as_subtree.iloc[-1] == 2  # 5 of the 7 are right.
    assert tree.prune("rep").n_leaves == tree.prune("early_stopping").n_leaves == 3


@pytest.mark.parametrize("method", ["rep", "early_stopping", "cvp", "ccp", "brier"])
def test_holdout_counts_prune_as_their_rows_do(method):
    X, y = c45.datasets.load("iris")
    tree, held = ID3Classifier().fit(X[::2], y[::2]).tree_, (X[1::2], y[1::2])
    counts = pd.crosstab(tree.apply(held[0]), held[1].to_numpy()).reindex(range(tree.n_nodes))
    nodes = [tree.to_dict()]
    for node, row in zip(nodes, counts.fillna(0).to_numpy().tolist(), strict=True):
        nodes += node.get("children", [])
        node |= {} if "children" in node else {"holdout": row}
    typed = Tree.from_dict(nodes[0])
    pd.testing.assert_frame_equal(typed.prune(method).trace, tree.prune(method, holdout=held).trace)


def test_holdout_cases_and_errors():
    text = "x = a: yes (6/1) holdout (4/1)\nx = b: no (3/1) holdout (3/2)"
    trace = Tree.from_text(text).prune("rep").trace
    assert (trace.as_leaf[0], trace.as_subtree[0]) == (2, 3)


def test_three_classes_need_more_than_the_leaves_errors(tmp_path):
    branches = "|   x = 1: b (5/2) holdout (2/1)\n|   x = 2: a (15) holdout (5)"
    vague = Tree.from_text(branches, classes=list("abc"))
    for method in (PEP(), REP(), CCP(alpha=0.1), EBP(raising=False)):
        with pytest.raises(InputError, match="needs the errors of the root"):
            vague.prune(method)
    tree = Tree.from_text(f"27: a (20/5)\n{branches}", classes=list("abc"))
    for same in (tree, Tree.from_dict(tree.to_dict())):
        figures = same.prune("pep").trace[["as_leaf", "as_subtree", "standard_error"]]
        np.testing.assert_allclose(figures, [[5.5, 3, 1.59687]], atol=1e-5)  # Mingers's node 27
    with pytest.raises(InputError, match="hold-out errors of node 27"):
        tree.prune("rep")
    for use in (
        lambda: tree.prune(MEP()),
        lambda: tree.prune(CCP(alpha=0.1, impurity="gini")),
        lambda: tree.predict_proba(pd.DataFrame({"x": [1]})),
        lambda: tree.smoothed(),
        lambda: c45.save(tree, tmp_path / "tree.json"),
    ):
        with pytest.raises(InputError, match="needs counts by class"):
            use()


def test_cases_and_errors_with_no_classes_at_all():
    text = "26 (35/15)\n  a (5/2)\n  b (15/0)\n  c (10/6)\n  d (5/2)"
    figures = Tree.from_text(text).prune("pep").trace[["as_leaf", "as_subtree", "standard_error"]]
    np.testing.assert_allclose(figures, [[15.5, 12, 2.8082]], atol=1e-4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no tree"),
        ("\nx = a: yes (3)\nx = b: no", "Line 3.*no counts"),
        ("x = a: yes (3)\ny = b: no (2)", "Line 2.*does not make a test with line 1"),
        ("x = a: yes (3)\nx = a: no (2)", "Line 2.*repeats 'a'"),
        ("x <= 1: yes (3)\nx > 2: no (2)", "Line 2.*not the opposite of line 1"),
        ("x < 1: yes (3)\nx >= 1: no (2)", "Line 2.*'x <= 5' and 'x > 5'"),
        ("x = a: yes (3/4)\nx = b: no (2)", "Line 1.*no more errors than cases"),
        ("x = a: [1, 2]\nx = b: [1, 2, 3]", "Line 2.*for each class"),
        ("x = a: yes (3)\nx = b\n|   y = 1: no (2)", "Line 3.*only branch"),
        ("x = a\n    y = 1: no (2)\n  y = 2: no (2)", "Line 3.*indent"),
        ("x = a: yes (3)\nx = b: [S1]", r"Line 2.*needs 'Subtree \[S1\]'"),
        ("(6/2)\n  x = a: yes (3)\n  x = b: no (2)", "Line 1 has 6 cases.*give it 5"),
        ("x = a: [3, 0] holdout [1, 1]\nx = b: [0, 2]", "Line 2 has the hold-out counts None"),
        (
            "x <= 1.5: yes (3)\nx > 1.5\n| x <= 2,5: no (1)\n| x > 2,5: no (1)",
            "Line 3.*not a number",
        ),
        ("x = a: yes (3)\nx = b: [0, 2]", "Line 2.*which count is whose"),
    ],
)
def test_a_mistake_names_its_line(text, message):
    with pytest.raises(InputError, match=message):
        Tree.from_text(text)


def test_a_method_by_name():
    with pytest.raises(InputError, match="'pep'"):
        Tree.from_text(EIGHTY).prune("pepp")


def test_several_branches_on_one_line_are_refused():
    with pytest.raises(c45.InputError, match=r"Line 1, .* holds several branches"):
        c45.Tree.from_text("a = x: b = u: No (3) | v: Yes (2)\na = y: Yes (4)")


def test_a_leaf_with_chinese_punctuation():
    tree = c45.Tree.from_text("纹理=清晰\uff1a是\uff089/2\uff09\n纹理=模糊\uff1a否\uff083\uff09")
    assert str(tree) == "纹理 = 清晰: 是 (9.0/2.0)\n纹理 = 模糊: 否 (3.0)"
