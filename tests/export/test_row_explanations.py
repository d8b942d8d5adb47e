"""`explain` and `decision_path`."""

import numpy as np
import pandas as pd
import pytest

import c45
from c45.errors import InputError
from c45.tree.routing import weights_at


@pytest.fixture(scope="module")
def golf():
    return c45.C45Classifier().fit(*c45.datasets.load("golf_unknown"))


ROW = {"outlook": "sunny", "temperature": 70, "humidity": None, "windy": "false"}


def test_an_unknown_value_divides_the_row_as_in_quinlans_book(golf):
    explanation = golf.explain(ROW)
    assert str(explanation).splitlines() == [
        "outlook = sunny",
        "|   humidity <= 75 [unknown, 37.1% of the row]: Play (2.0)",
        "|   humidity > 75 [unknown, 62.9% of the row]: Don't Play (3.38/0.38)",
        "Prediction: Don't Play (Don't Play 0.557, Play 0.443)",
    ]
    assert explanation.leaves.share.tolist() == pytest.approx([26 / 70, 44 / 70])
    assert explanation.steps.reason.tolist() == ["met", "unknown", "unknown"]


def test_a_misspelt_category_is_shown(golf):
    with pytest.warns(c45.InputWarning, match="'suny', which training never saw"):
        explanation = golf.explain(ROW | {"outlook": "suny"})
    assert "outlook = sunny [suny, unknown, " in str(explanation)


def test_a_row_comes_in_any_form(golf):
    row = ROW | {"humidity": 80}
    texts = {str(golf.explain(form)) for form in (row, pd.Series(row), pd.DataFrame([row]))}
    assert [text.splitlines()[1] for text in texts] == [
        "|   humidity > 75 [80.0]: Don't Play (3.38/0.38)"
    ]
    model = c45.C45Classifier().fit([[1], [2], [3], [4]], list("aabb"))
    assert [model.explain(form).prediction for form in ([3], np.ones(1), [[4]])] == list("bab")
    with pytest.raises(InputError, match="one row, but got 2"):
        model.explain([[1], [2]])


def test_a_lone_leaf_has_no_steps():
    model = c45.C45Classifier().fit([[1], [2]], ["a", "a"])
    assert str(model.explain([1])) == "Prediction: a (a 1)"
    assert model.decision_path([[1], [5]]).toarray().tolist() == [[1], [1]]


def test_a_soft_threshold_is_named_as_the_reason():
    X, y = c45.datasets.load("iris")
    model = c45.C45Classifier(soft_thresholds=True).fit(X, y)
    steps = model.explain(X.iloc[0].to_dict() | {"petalwidth": 0.6}).steps
    assert steps[steps.depth == 1][["value", "reason", "share"]].to_numpy().tolist() == 2 * [
        [0.6, "near the threshold", 0.5]
    ]


@pytest.mark.parametrize("name", ["soybean", "labor", "credit-g"])
@pytest.mark.parametrize("splits", ["multiway", "subsets", "binary"])
def test_shares_match_a_walk_to_each_node(name, splits):
    X, y = c45.datasets.load(name)
    tree = c45.C45Classifier(categorical_splits=splits).fit(X, y).tree_
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.2)
    cases = c45.schema.encode_cases(tree.schema, X, y)
    expected = np.column_stack([weights_at(tree, node, cases) for node in range(tree.n_nodes)])
    paths = tree.decision_path(X)
    np.testing.assert_allclose(paths.toarray(), expected, atol=1e-12)
    assert paths.nnz == np.count_nonzero(expected)
    assert tree.decision_path(X[:0]).shape == (0, tree.n_nodes)
    for i in range(5):
        explanation, row = tree.explain(X.iloc[i]), X[i : i + 1]
        assert explanation.prediction == tree.predict(row)[0]
        assert list(explanation.probabilities.values()) == pytest.approx(tree.predict_proba(row)[0])
