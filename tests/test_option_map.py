"""The rows of docs/options.md are read from that page, and run against the other programs."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import c45
from c45.pruning import CCP, EBP, REP, MaxLeaves

PAGE = (Path(__file__).resolve().parents[1] / "docs/options.md").read_text("utf-8")
NAMES = {
    kind.__name__: kind for kind in (c45.C45Classifier, c45.ID3Classifier, CCP, EBP, REP, MaxLeaves)
}
WEKA = Path("/usr/share/java/weka.jar")  # From Debian's package weka.
J48 = "weka.classifiers.trees.J48"


def options(text):
    return eval(f"dict({text})", dict(NAMES))


class Section:
    """A part of the page: the estimator to start from, and c45's options for each of theirs."""

    def __init__(self, heading):
        text = PAGE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
        self.start = re.search(r"Start from `(.*?)`", text)[1]
        self.rows = {"": ""} | dict(re.findall(r"\| `(.*?)` \| `(.*?)` \|", text))

    def fit(self, row, X, y):
        return eval(self.start, dict(NAMES)).set_params(**options(self.rows[row])).fit(X, y)


FROM_J48, FROM_SCIKIT_LEARN = Section("Weka's J48"), Section("scikit-learn's tree")
SMOOTHED, BINARY, HELD_OUT = "-A", "-B", "-R -N 3 -Q 1"


def weka(classifier, name, *flags):
    if not (WEKA.exists() and shutil.which("java")):
        stop = pytest.fail if os.environ.get("C45_REQUIRE_WEKA") else pytest.skip
        stop(f"These tests need Java and {WEKA}.")
    with c45.datasets.locate(name) as file:
        command = ["java", "-cp", WEKA, classifier, "-t", file, "-T", file, *flags]
        return subprocess.check_output(command, text=True)


@cache
def j48_trees(name):
    """Stacking prints the tree of each of its members, so one start of Java serves every row."""
    members = [word for row in FROM_J48.rows for word in ("-B", f"{J48} {row}")]
    printed = weka("weka.classifiers.meta.Stacking", name, "-X", "2", *members)
    trees = re.findall(r"J48 \w+ tree\n-+\n(.*?)Number of Leaves", printed, re.DOTALL)
    return dict(zip(FROM_J48.rows, map(tidied, trees), strict=True))


def tidied(tree):
    """J48 prints errors that round to zero, and with -B it writes a threshold of 3 as 3.0."""
    return re.sub(r"\.0\b", "", str(tree).strip().replace("/0.0)", ")"))


def our_tree(row, name):
    return FROM_J48.fit(row, *c45.datasets.load(name)).tree_


@pytest.mark.parametrize("name", ["soybean", "glass"])
@pytest.mark.parametrize("row", [row for row in FROM_J48.rows if row not in (BINARY, HELD_OUT)])
def test_the_same_tree_as_j48(row, name):
    assert tidied(our_tree(row, name)) == j48_trees(name)[row]


def test_each_of_j48s_options_matters_on_these_rows():
    trees = j48_trees("soybean")
    assert [row for row in trees if trees[row] == trees[""]] == ["", SMOOTHED]


def test_binary_tests_differ_from_j48s_only_on_categories():
    assert tidied(our_tree(BINARY, "glass")) == j48_trees("glass")[BINARY]
    ours, theirs = str(our_tree(BINARY, "soybean")), j48_trees("soybean")[BINARY]
    assert re.search(r" in \{.*,.*\}", ours)
    assert " != " in theirs
    assert "{" not in theirs


def test_j48_holds_out_the_same_share():
    theirs = sum(map(float, re.findall(r"\(([\d.]+)[/)]", j48_trees("glass")[HELD_OUT])))
    assert our_tree(HELD_OUT, "glass").weight[0] == pytest.approx(theirs, rel=0.02)


@pytest.mark.parametrize(("name", "n_absent"), [("soybean", 0), ("glass", 1)])
def test_j48s_smoothing_also_counts_absent_classes(name, n_absent):
    X, y = c45.datasets.load(name)
    model = FROM_J48.fit(SMOOTHED, X, y)
    printed = weka(J48, name, SMOOTHED, "-p", "0", "-distribution").replace("*", "")
    theirs = np.array([line.split(",") for line in re.findall(r"\S+,\S+", printed)], float)
    assert theirs.shape == (len(X), len(model.classes_) + n_absent)
    theirs = theirs[:, y.cat.categories.get_indexer(model.classes_)]
    if n_absent:
        theirs /= theirs.sum(axis=1, keepdims=True)
    # Weka prints three decimals.
    np.testing.assert_allclose(model.predict_proba(X), theirs, atol=2e-3 if n_absent else 5.1e-4)


@pytest.mark.parametrize("row", FROM_SCIKIT_LEARN.rows)
def test_the_same_tree_as_scikit_learn(row):
    X, y = c45.datasets.load("diabetes")
    # A full tree has ties, and is right about every row whichever tests it chose.
    limit = {"min_samples_leaf": 40} if re.match("$|criterion", row) else {}
    limit |= {"max_depth": 3} if row.startswith("class_weight") else {}
    ours = FROM_SCIKIT_LEARN.fit(row, X, y).set_params(**limit).fit(X, y)
    theirs = DecisionTreeClassifier(random_state=0, **options(row), **limit).fit(X, y)
    assert ours.get_n_leaves() == theirs.get_n_leaves()
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))
