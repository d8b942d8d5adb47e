"""The rows that a pruning pass may use besides the tree."""

from typing import Any, NamedTuple

from c45.errors import InputError
from c45.schema import Cases, Schema, encode_cases
from c45.tree.shape import Floats


class Evidence(NamedTuple):
    """The arguments of `Tree.prune`, with the rows encoded."""

    train: Cases | None = None
    holdout: Cases | None = None
    random_state: Any = 0
    n_jobs: int | None = None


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
