"""Fisher's exact test on many 2x2 tables at once."""

import numpy as np

from c45.tree import Floats


def fisher_tail(covered: Floats, excluded: Floats) -> Floats:
    """The chance that a condition unrelated to the class would let in as many right cases or more.

    Both arguments have a row of right and wrong cases for each table. They are rounded.
    """
    from scipy.special import gammaln

    cells = np.rint(np.column_stack([covered, excluded]))
    margins = cells[:, [0, 2, 0, 1]] + cells[:, [1, 3, 2, 3]]
    scale = gammaln(margins + 1).sum(axis=1) - gammaln(cells.sum(axis=1) + 1)
    tail, tables = np.zeros(len(cells)), np.arange(len(cells))
    while len(tables):
        chance = np.exp(scale[tables] - gammaln(cells + 1).sum(axis=1))
        tail[tables] += chance
        cells += [1, -1, -1, 1]
        past_peak = cells[:, 0] * cells[:, 3] > (cells[:, 1] + 1) * (cells[:, 2] + 1)
        more = (cells >= 0).all(axis=1) & ~(past_peak & (chance <= 1e-17 * tail[tables]))
        tables, cells = tables[more], cells[more]
    return tail
