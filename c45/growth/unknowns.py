"""The columns that growth searches, in which an unknown value may stand as a value of its own.

With unknowns="branch", it becomes one more category. A numeric column with gaps is searched as two
twins: one has its unknown values above all others, and one below (Twala, Jones and Hand, 2008).
"""

from collections.abc import Iterator
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c45.schema import Cases


class SearchedColumn(NamedTuple):
    attribute: int  # A position in the schema.
    values: NDArray[Any]
    n_categories: int  # -1 if it is numeric.
    filler: float = nan  # What stands for unknown in it, if anything does.


def filled_columns(cases: Cases) -> Iterator[SearchedColumn]:
    for j, (attribute, values) in enumerate(
        zip(cases.schema.attributes, cases.columns, strict=True)
    ):
        n = len(attribute.values) if attribute.is_categorical else -1
        unknown = values < 0 if attribute.is_categorical else np.isnan(values)
        if not unknown.any():
            yield SearchedColumn(j, values, n)
        elif attribute.is_categorical:
            yield SearchedColumn(j, np.where(unknown, np.int32(n), values), n + 1, n)
        else:
            finite = np.nan_to_num(values)  # A true infinity must not pass for a filler.
            yield from (SearchedColumn(j, np.where(unknown, x, finite), n, x) for x in (inf, -inf))
