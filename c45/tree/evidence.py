"""The rows that a pruning pass may use besides the tree."""

from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from c45.errors import InputError
from c45.schema import Cases, Schema, encode_cases
from c45.tree.shape import Floats
from c45.tree.typed import HoldoutCounts

if TYPE_CHECKING:
    from c45.tree.tree import Tree

# For a numeric column: each row's rank, with 0 for unknown, and the values of the ranks from 1 on.
Ranks: TypeAlias = tuple[NDArray[np.uint16], Floats]


class Evidence(NamedTuple):
    """The arguments of `Tree.prune`, with the rows encoded."""

    train: Cases | None = None
    holdout: Cases | HoldoutCounts | None = None
    random_state: Any = 0
    n_jobs: int | None = None
    ranks: dict[int, Ranks] | None = (
        None  # Of some columns of `train`, if it has just been grown on.
    )


def encode_given(
    name: str,
    rows: tuple[Any, ...],
    schema: Schema,
    class_weight: Floats | None,
    weight_kind: str = "auto",
) -> Cases:
    """Encode the argument `name`, which is `(X, y)` or `(X, y, weights)`."""
    if not isinstance(rows, tuple | list) or len(rows) not in (2, 3):
        raise InputError(f"{name} must be (X, y) or (X, y, weights).")
    X, y, weights = (*rows, None)[:3]
    return encode_cases(schema, X, y, weights, class_weight, weight_kind)


def training_cases(tree: "Tree", train: tuple[Any, ...]) -> Cases:
    """Encode the rows that a tree was grown on, and refuse any others."""
    for weight_kind in ("counts", "importance"):  # The tree's totals show which they were.
        cases = encode_given("train", train, tree.schema, tree.history.class_weight, weight_kind)
        found = np.bincount(cases.labels + 1, cases.weights, len(tree.schema.classes) + 1)
        if not found[0] and np.allclose(found[1:], tree.counts.at(0), rtol=1e-9):
            return cases
    raise InputError(
        f"The rows in train= have the class totals {found[1:].tolist()}, but the tree was "
        f"grown on {tree.counts.at(0).tolist()}. Pass the rows and weights that grew it."
    )
