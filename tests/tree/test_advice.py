"""When C4.5 serves a table badly, `why_leaf` and the command say so and name the remedy."""

import numpy as np
import pandas as pd
import pytest

import c45
from c45 import C45Classifier
from c45.cli import main

REMEDY, CAUSE = "AutoTreeClassifier (c45 fit --auto)", "keeps only tests that save errors"


def table(*groups):
    """From a value of x, a class and a number of rows for each group."""
    rows = pd.DataFrame([(x, y) for x, y, n in groups for _ in range(n)], columns=["x", "y"])
    return rows[["x"]], rows["y"]


def many_values(n_zips):
    """The class follows the zip code."""
    rng = np.random.default_rng(0)
    zips = rng.integers(n_zips, size=300)
    return pd.DataFrame({"zip": [f"z{n}" for n in zips]}), pd.Series(zips % 2, name="y")


RARE = table(("a", "well", 70), ("a", "ill", 30), ("b", "well", 99), ("b", "ill", 1))


def outvoted():
    X, y = RARE
    return pd.concat([X.assign(z="p"), X[:50].assign(z="q")]), pd.concat([y, y[:50] + " off"])


def reasons(model):
    return [model.tree_.why_leaf(leaf) for leaf in np.flatnonzero(model.tree_.is_leaf)]


def test_one_leaf_is_blamed_on_counting_errors_and_the_remedy_works():
    [reason] = reasons(C45Classifier().fit(*RARE))
    assert CAUSE in reason
    assert REMEDY in reason
    assert c45.AutoTreeClassifier().fit(*RARE).tree_.n_leaves == 2


def test_a_class_that_is_never_predicted_is_named_at_the_leaves_that_have_it():
    with_it, without = reasons(C45Classifier().fit(*outvoted()))
    assert f"never predicts 'ill', since C4.5 {CAUSE}" in with_it
    assert REMEDY in with_it
    assert without == "Growth stopped because all its cases had one class."


def test_counting_errors_is_not_blamed_for_a_limit_on_growth():
    _, reason = reasons(C45Classifier(max_depth=1).fit(*c45.datasets.load("iris")))
    assert "never predicts 'Iris-virginica'." in reason
    assert CAUSE not in reason


def test_a_column_of_many_categories_is_named():
    for reason in reasons(C45Classifier().fit(*many_values(40))):
        assert "'zip', whose 40 categories may have won by chance" in reason


def test_it_is_named_even_after_pruning_has_removed_it(shared):
    [reason] = reasons(C45Classifier().fit(*c45.read(shared / "faults/many_values.csv")))
    assert "Growth chose 'zip'" in reason
    assert CAUSE not in reason


@pytest.mark.parametrize(
    ("model", "rows"),
    [
        (C45Classifier(), table(("a", "p", 9), ("b", "q", 9))),
        (C45Classifier(), table(("a", "p", 9), ("b", "p", 9))),
        (C45Classifier(), many_values(12)),
        (C45Classifier(max_depth=0), RARE),
        (C45Classifier(cost_matrix={("ill", "well"): 2}), RARE),
        (C45Classifier(pruning="log_loss"), RARE),
        (c45.AutoTreeClassifier(), RARE),
    ],
)
def test_other_trees_get_no_advice(model, rows):
    assert "AutoTreeClassifier" not in " ".join(reasons(model.fit(*rows)))


@pytest.mark.parametrize(
    ("rows", "words"),
    [(RARE, "is one leaf"), (outvoted(), "never predicts 'ill'"), (many_values(40), "by chance")],
)
def test_the_command_gives_the_advice_once(rows, words, tmp_path, capsys):
    rows[0].assign(y=rows[1].to_numpy()).to_csv(path := tmp_path / "t.csv", index=False)
    assert main(["fit", str(path)]) == 0
    out = " ".join(capsys.readouterr().out.split())
    assert (out.count(words), out.count(REMEDY)) == (1, 1)
