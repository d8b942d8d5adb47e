"""`c45 fit --cost`."""

import pytest

import c45


def test_it_gives_the_librarys_tree_and_its_cost(fit):
    X, y = c45.datasets.load("credit-g")
    costs = {("bad", "good"): 5, ("good", "bad"): 2}
    model = c45.C45Classifier(cost_matrix=costs).fit(X, y)
    flags = ("--cost", "bad", "good", 5, "--cost", "good", "bad", 2)
    run = fit("credit-g", *flags, "--save", "m.json")
    assert str(model.tree_) in run.out
    cost = sum(costs.get(pair, 0) for pair in zip(y, model.predict(X), strict=True)) / len(y)
    assert float(run.row("Cost per row: training")[0]) == pytest.approx(cost)
    assert c45.load("m.json").cost_matrix == costs


def test_numbered_classes_and_a_fold_that_lacks_one(fit, write):
    write("d.csv", "x,y\n" + "1,0\n" * 6 + "1,2\n" + "5,1\n" * 6)
    run = fit("d.csv", "--cost", 2, 0, 13, "--cv", 2)
    assert (run.status, run.err) == (0, "")
    assert "x <= 1: 2 (7.0/6.0)" in run.out


def test_a_misspelt_class(fit):
    run = fit("credit-g", "--cost", "bad", "god", 5)
    assert run.status != 0
    assert "--cost has 'god', but the classes are" in run.err
