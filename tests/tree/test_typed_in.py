"""Trees from nested dicts, and back."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from c45 import C45Classifier, ID3Classifier, InputError, InputWarning, Tree
from support.tables import random_table
from support.trees import assert_same_tree

LEAVES = [{"distribution": [3, 0]}, {"distribution": [1, 2]}]
STUMP = {"distribution": [4, 2], "children": LEAVES}


def assert_round_trip(tree, X):
    copy = Tree.from_dict(tree.to_dict(), classes=tree.schema.classes)
    copy = pickle.loads(pickle.dumps(copy))
    assert_same_tree(copy.to_dict(), tree.to_dict())
    assert str(copy) == str(tree)
    np.testing.assert_allclose(copy.predict_proba(X), tree.predict_proba(X))
    return copy


@pytest.mark.parametrize("seed", range(12))
def test_round_trip_of_a_grown_tree(seed):
    X, y, weights = random_table(seed, weights=("unit", "real")[seed % 2])
    assert_round_trip(C45Classifier().fit(X, y, weights).unpruned_tree_, X)


def test_round_trip_of_grouped_categories():
    X, y, _ = random_table(1, kinds=["category"] * 3)
    tree = C45Classifier(categorical_splits="binary").fit(X, y).unpruned_tree_
    copy = Tree.from_dict(tree.to_dict())
    np.testing.assert_allclose(copy.predict_proba(X), tree.predict_proba(X))


@pytest.mark.parametrize(
    "column",
    [
        pd.date_range("2024-01-01", periods=6),
        pd.date_range("2024-01-01", periods=6, freq="7s", tz="Asia/Tokyo"),
        pd.Categorical(list("ssmmll"), list("sml"), ordered=True),
        pd.Categorical([30, 30, 10, 10, 20, 20], [30, 10, 20], ordered=True),
        [True, True, False, False, True, True],
        [-np.inf, -np.inf, 0, 1e-300, np.inf, np.inf],
    ],
)
def test_round_trip_keeps_each_kind_of_column(column):
    X = pd.DataFrame({"x": column})
    tree = ID3Classifier().fit(X, list("aabbaa")).tree_
    copy = assert_round_trip(tree, X)
    assert copy.schema.attributes == tree.schema.attributes
    assert copy.predict(X).tolist() == list("aabbaa")


def test_an_arrays_columns_keep_their_positions():
    X, y = np.array([[0, 0], [1, 0], [0, 1], [1, 1], [1, 1]]), [0, 1, 2, 2, 2]
    copy = Tree.from_dict(ID3Classifier().fit(X, y).tree_.to_dict())
    with pytest.warns(InputWarning, match="no column names"):
        assert copy.predict(X).tolist() == y


def test_unnamed_tests_get_numbered_names_and_values():
    tree = Tree.from_dict(STUMP, classes=["yes", "no"])
    assert str(tree) == "test 0 = 1: yes (3.0)\ntest 0 = 2: no (3.0/1.0)"
    assert tree.to_dict()["distribution"] == [4, 2]
    assert tree.predict(pd.DataFrame({"test 0": [1, 2, None]})).tolist() == ["yes", "no", "yes"]


def test_labels_name_the_classes_and_settle_ties():
    leaves = [([3, 0, 1], "b"), ([2, 2, 0], "a"), ([0, 1, 0], "a"), ([0, 0, 0], "a")]
    children = [{"distribution": counts, "label": label} for counts, label in leaves]
    tree = Tree.from_dict({"distribution": [5, 3, 1], "children": children})
    assert tree.schema.classes.tolist() == ["b", "a", "class 2"]
    assert tree.schema.classes[tree.prediction].tolist() == ["b", "b", "a", "a", "b"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"distribution": [4, 3]}, r"root has the distribution \[4.0, 3.0\].*add up to \[4.0, 2.0"),
        ({"distribution": [0, 0]}, "Give it some cases"),
        ({"distribution": [4, 2, 0]}, r"node at \['children'\]\[0\].*a count .* for each class"),
        ({"distribution": [7, -1]}, "0 or more"),
        ({"distribution": None}, "0 or more"),
        ({"children": LEAVES[:1]}, "two or more 'children'"),
        ({"children": [[3, 0], [1, 2]]}, r"\[3, 0\] is not a node"),
        ({"children": [LEAVES[0] | {"label": "b"}, LEAVES[1]], "label": "a"}, "Correct the label"),
        ({"children": [{}, LEAVES[1]]}, r"\[0\] has the distribution None"),
        ({"branches": LEAVES}, "key 'branches'. Write 'children'"),
        ({"treshold": 3}, "key 'treshold'. Write 'threshold'"),
        ({"threshold": "high"}, "Give a number or date"),
        ({"threshold": float("nan")}, "Give a number or date"),
        ({"threshold": "xl", "order": ["s", "m"]}, "does not fit"),
        ({"values": ["a", "b", "c"]}, "does not fit"),
        ({"values": ["a", "a"]}, "does not fit"),
        ({"values": [["a"], ["b"]]}, "does not fit"),
        ({"subsets": ["ab", "c"]}, "does not fit"),
    ],
)
def test_a_mistake_is_placed_and_explained(change, message):
    with pytest.raises(InputError, match=message):
        Tree.from_dict(STUMP | change)


def test_a_test_without_counts_has_its_childrens():
    tree = Tree.from_dict({"children": [{"children": LEAVES}, STUMP], "name": "t1"})
    assert tree.distribution[:3].tolist() == [[8, 4], [4, 2], [4, 2]]


def test_a_node_is_found_as_printed_drawn_or_typed_in_haste():
    tree = Tree.from_dict(STUMP | {"attribute": "age", "threshold": 30})
    assert [tree.find(text) for text in ("age <= 30", "age ≤ 30", "age>30")] == [1, 1, 2]
    tree = Tree.from_dict(STUMP | {"attribute": "x", "values": ["a b", "ab"]})
    assert [tree.find("x = a b"), tree.find("x = ab")] == [1, 2]
    with pytest.raises(InputError, match="Choose from"):
        tree.find("x=ab")


def test_one_case_in_millions_is_missed():
    children = [{"distribution": [2_000_000, 0]}, {"distribution": [0, 5]}]
    with pytest.raises(InputError, match="Correct the counts"):
        Tree.from_dict({"distribution": [2_000_001, 5], "children": children})


def test_an_attribute_has_one_kind():
    children = [STUMP | {"attribute": "x"}, {"distribution": [1, 1]}]
    root = {"distribution": [5, 3], "attribute": "x", "threshold": 1, "children": children}
    with pytest.raises(InputError, match=r"\['children'\]\[0\].*other tests on 'x'"):
        Tree.from_dict(root)


@pytest.mark.parametrize("classes", [["a"], ["a", "a"]])
def test_classes_must_fit(classes):
    with pytest.raises(InputError, match="a different name for each position"):
        Tree.from_dict(STUMP, classes=classes)


def test_a_label_that_kept_a_tie_does_not_change_the_prediction_on_the_way_back():
    tied = Tree.from_dict({"distribution": [5, 5], "label": "b", "classes": ["a", "b"]})
    tree = replace(tied, label=np.zeros(1, np.int32))  # As raising or windowing can leave it.
    assert Tree.from_dict(tree.to_dict()).predict([[0]]).tolist() == ["b"]
