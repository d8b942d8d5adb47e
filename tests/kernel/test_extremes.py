"""The ends of the range: of floats, of depth and of a user's patience."""

import os
import pickle
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import c45
from support.tables import random_table

NEIGHBOURS = [
    (1.0, np.nextafter(1, 2)),
    (np.nextafter(1, 0), 1.0),  # Their midpoint rounds up to the larger.
    (1.6e308, 1.7e308),  # Their sum overflows.
    (-1.7e308, -1.6e308),
    (-1.7e308, 1.7e308),  # Their difference overflows.
    (0.0, np.inf),
    (-np.inf, 0.0),
    (-np.inf, np.inf),
    (-5e-324, -0.0),
    (0.0, 5e-324),
    (5e-324, 1e-323),
    (1.7e9, 1.7e9 + 0.001),
    (-999.0, -998.0),  # Release 8 took -999 to mean unknown.
]


@pytest.mark.parametrize("threshold", ["training", "midpoint", "node"])
@pytest.mark.parametrize(("a", "b"), NEIGHBOURS)
def test_any_two_distinct_values_can_be_cut(a, b, threshold):
    X, y = np.array([[a], [b]] * 5), [0, 1] * 5
    model = c45.C45Classifier(threshold=threshold).fit(X, y)
    assert a <= model.tree_.to_dict()["threshold"] < b
    assert list(model.predict(X)) == y


@pytest.mark.parametrize("others", [0, 100])
def test_the_two_zeros_are_one_value(others):
    X = np.concatenate([[-0.0, 0.0] * 20, 1 + np.arange(others)]).reshape(-1, 1)
    y = [0, 1] * 20 + [1] * others
    tree = c45.C45Classifier(collapse=False).fit(X, y).unpruned_tree_
    assert tree.n_leaves == (2 if others else 1)
    assert tree.predict_proba(X[:2]).tolist() == [[0.5, 0.5]] * 2


@pytest.mark.parametrize(
    "stretch",
    [
        pytest.param(lambda ranks: 1 + ranks * 2.0**-52, id="adjacent"),
        pytest.param(lambda ranks: (ranks - 250) * 5e-324, id="denormal"),
        pytest.param(lambda ranks: (ranks - 250) * 6.8e305, id="huge"),
        pytest.param(lambda ranks: 1.7e9 + ranks / 1000, id="timestamps"),
    ],
)
def test_only_the_order_of_values_shapes_the_tree(stretch):
    X, y, _ = random_table(0, 500, kinds=["distinct", "rounded", "few"])
    ranks = X.rank(method="dense")
    plain = c45.C45Classifier(threshold="node").fit(ranks, y)
    stretched = c45.C45Classifier(threshold="node").fit(stretch(ranks), y)
    assert stretched.unpruned_tree_.n_nodes == plain.unpruned_tree_.n_nodes > 10
    np.testing.assert_allclose(stretched.predict_proba(stretch(ranks)), plain.predict_proba(ranks))


def test_a_tree_five_thousand_levels_deep():
    # With alternating classes, each test can only peel off one row.
    X, y = np.arange(5001.0).reshape(-1, 1), np.arange(5001) % 2
    model = c45.C45Classifier().fit(X, y, sample_weight=np.full(5001, 100))
    assert model.unpruned_tree_.depth == model.tree_.depth == 5000
    assert str(model.tree_).count("<=") == 5000

    restored = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(restored.predict(X), y)
    np.testing.assert_allclose(restored.predict_proba([[np.nan]]), [[2501 / 5001, 2500 / 5001]])


ENDLESS = """
import signal, sys
import numpy as np
import c45

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts without it.
n_jobs, rng, rows = int(sys.argv[1]), np.random.default_rng(0), np.arange(500_000)
c45.C45Classifier().fit([[0], [1]], [0, 1]).decision_path([[0]])  # Imports are over by now.
{}
try:
    print("working", flush=True)
    work()
except KeyboardInterrupt:
    print("interrupted")
"""
DEEP_TREE = """
model = c45.C45Classifier(criterion="gain", n_jobs=n_jobs)
work = lambda: model.fit(np.column_stack([rows, rows]), rows % 2, np.full(len(rows), 100))
"""
MERGING = """
X, y = rng.integers(4000, size=(100_000, 8)), rng.integers(5, size=100_000)
model = c45.C45Classifier(categorical_splits="subsets", categorical_features="all", n_jobs=n_jobs)
work = lambda: model.fit(X, y)
"""
UNKNOWN_ROWS = """
model = c45.ID3Classifier(n_jobs=n_jobs).fit(rng.random((40_000, 2)), rng.integers(20, size=40_000))
work = lambda: model.predict(np.full((len(rows), 2), np.nan))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process.")
@pytest.mark.parametrize("n_jobs", ["1", "2"])
@pytest.mark.parametrize("work", [DEEP_TREE, MERGING, UNKNOWN_ROWS], ids=["deep", "merge", "blend"])
def test_ctrl_c_stops_work_that_would_take_minutes(work, n_jobs):
    command = [sys.executable, "-c", ENDLESS.format(work), n_jobs]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "working\n"
            time.sleep(0.7)  # Lets the work reach the kernel.
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=20)[0] == "interrupted\n"
        finally:
            child.kill()


def test_parts_of_rows_are_not_divided_without_end():
    rng = np.random.default_rng(0)
    X = np.where(rng.random((300, 20)) < 0.6, np.nan, rng.integers(3, size=(300, 20)))
    tree = (
        c45.ID3Classifier(categorical_features="all", max_depth=9)
        .fit(X, rng.random(300) < 0.5)
        .tree_
    )
    assert tree.weight[tree.shape.inner].min() >= 1
    assert tree.n_nodes < 3 * 300 * 9
    assert any("less than one case" in tree.why_leaf(leaf) for leaf in np.flatnonzero(tree.is_leaf))


MANY_CATEGORIES_AND_CLASSES = """
import resource
import numpy as np
import c45

resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
rng = np.random.default_rng(0)
X, y = rng.integers(3000, size=(10_000, 4)), rng.integers(100, size=10_000)
c45.AutoTreeClassifier(categorical_features="all").fit(X, y)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer reserves terabytes")
def test_the_automatic_tree_of_many_categories_and_classes_fits_in_a_gigabyte():
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # Each would reserve memory.
    subprocess.run([sys.executable, "-c", MANY_CATEGORIES_AND_CLASSES], check=True, env=one_thread)
