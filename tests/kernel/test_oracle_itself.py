"""The oracle is only worth consulting if it gives Release 8's results."""

import pytest

from support.oracle import Oracle
from support.oracle_pruning import extra_errors
from support.trees import assert_same_tree, corrected, load_reference

SETS = ["anneal", "glass", "heart-h", "hepatitis", "iris", "labor", "weather", "vote", "zoo"]
RUNS = [(name, None, {}) for name in SETS] + [
    ("lymph", "gain", {"criterion": "gain"}),
    ("autos", "cf10_m5", {"confidence": 0.1, "min_cases": 5}),
    ("diabetes", "m30", {"min_cases": 30}),
]


@pytest.mark.parametrize(("name", "variant", "options"), RUNS)
def test_oracle_gives_the_reference_trees(shared, name, variant, options):
    X, y, reference = load_reference(shared, name)
    expected = reference["variants"][variant] if variant else reference
    oracle = Oracle(X, y, min_gap=1e-5, **options)
    for stage, tree in {"unpruned": oracle.unpruned, "pruned": oracle.pruned}.items():
        theirs = corrected(expected[stage]["tree"], reference["classes"], y)
        assert_same_tree(oracle.to_dict(tree), theirs)
        assert (y != oracle.predict(tree, X)).sum() == expected[stage]["training_errors"]
    assert oracle.estimated_errors == pytest.approx(expected["pruned"]["estimated_errors"])


@pytest.mark.parametrize(
    ("n", "e", "extra"),
    [
        (1, 0, 0.75),
        (16, 1, 1.506894),
        (14, 5, 1.794993),
        (3.5, 0.4, 1.139661),
        (1.2, 0.5, 0.478012),
    ],
)
def test_oracle_gives_the_bounds_of_release_8(n, e, extra):
    assert extra_errors(n, e, 0.25) == pytest.approx(extra, abs=1e-6)
