"""Equal rows as one case. A census or a survey with a few coded columns has far fewer of those."""

import math
from dataclasses import replace

from c45 import _core
from c45.schema import Cases

_FEWEST_ROWS = 10_000
_ROWS_FOR_EACH_KIND = 3  # With fewer, weighted cases cost more than merging saves.
_REPEATS_EXPECTED = 50
_MOST_COLUMNS = 64  # Each takes a bit or more of the kernel's key for a row.


def merged(cases: Cases) -> Cases:
    """The same cases, with the equal ones added together if they are many."""
    if len(cases) < _FEWEST_ROWS or len(cases.columns) > _MOST_COLUMNS:
        return cases
    most_kinds, columns = len(cases) // _ROWS_FOR_EACH_KIND, [*cases.columns, cases.labels]
    sizes = [*cases.schema.n_categories, len(cases.schema.classes)]
    # Among m rows of k equally common kinds, m * m / 2k are repeats. So a sample shows if k is low.
    step = len(cases) // int(math.sqrt(2 * _REPEATS_EXPECTED * most_kinds))
    sample = [column[::step] for column in columns]
    if _core.RowKinds(sample, sizes).find(None, len(sample[0]) - _REPEATS_EXPECTED) is None:
        return cases
    if (found := _core.RowKinds(columns, sizes).find(cases.weights, most_kinds)) is None:
        return cases
    firsts, weights = found
    return replace(cases.take(firsts), weights=weights, counts=None)
