"""A user's program, for mypy to check against an installed c45. `Any` fails `assert_type`."""

from typing import assert_type

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import c45

X, y = assert_type(c45.datasets.load("vote"), tuple[pd.DataFrame, pd.Series])
with c45.datasets.locate("iris") as path:
    assert_type(c45.read(path), tuple[pd.DataFrame, pd.Series])
assert_type(c45.split_scores(X, y), pd.DataFrame)

model = c45.C45Classifier(pruning=c45.pruning.EBP(confidence=0.1))
assert_type(model.fit(X, y), c45.C45Classifier)
assert_type(model.predict_proba(X), NDArray[np.float64])

full = assert_type(model.unpruned_tree_, c45.Tree)
small = assert_type(full.prune(c45.pruning.PEP()), c45.Tree)
assert_type(small.n_leaves, int)
assert_type(small.trace, pd.DataFrame)
assert_type(c45.pruning.CCP().path(full), pd.DataFrame)

assert_type(c45.export.to_svg(small), str)
assert_type(c45.export.to_sql(small, table="votes"), str)


def mistakes() -> None:
    """Strict mypy reports an `ignore` that it does not need, so each of these must be caught."""
    c45.C45Classifier(minimum_cases=3)  # type: ignore[call-arg]
    c45.pruning.EBP(confidence="high")  # type: ignore[arg-type]
