"""Folds, hold-out sets and samples. A row with a count is drawn as that many copies would be."""

import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from c45.errors import refuse
from c45.schema.cases import Cases

Copies: TypeAlias = NDArray[np.int64]  # How many of each row.

_MOST_COPIES_TO_LIST = 1 << 21  # beyond one of each row
_MOST_HYPERGEOMETRIC = 10**9  # NumPy's limit.


def generator(random_state: Any) -> np.random.Generator:
    """From a seed, None, a `RandomState` or a `Generator`."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        refuse("random_state", random_state, "a whole number from 0 up")


class Resampler:
    """Seeded draws. Each result says how many copies of each row were drawn.

    The copies are listed one by one and shuffled, so a table of counts is divided exactly as its
    repeated rows would be. When they are too many to list, each copy is drawn on its own. With so
    many, that keeps the classes in proportion too.
    """

    def __init__(
        self,
        labels: NDArray[Any],
        copies: Copies,
        random_state: Any,
        order: NDArray[np.intp] | None = None,
    ) -> None:
        self.labels, self.copies, self.random = labels, copies, generator(random_state)
        self.n_copies = int(copies.sum())
        self._order = order = np.arange(len(labels)) if order is None else order
        can_list = self.n_copies - len(labels) <= _MOST_COPIES_TO_LIST
        self._listed = np.repeat(order, copies[order]) if can_list else None

    @classmethod
    def of(cls, cases: Cases, random_state: Any) -> "Resampler":
        """Its draws go by what the rows hold, so that their order changes nothing."""
        content = hash_array(cases.labels)
        for attribute, column in zip(cases.schema.attributes, cases.columns, strict=True):
            if attribute.kind == "ignored":
                continue
            content = hash_array(content ^ column.astype(np.float64).view(np.uint64))
        if cases.weights is None:
            order = np.argsort(content)
        else:
            order = np.lexsort((cases.weights, content))
        return cls(cases.labels, cases.copies, random_state, order)

    def folds(self, n_folds: int) -> Iterator[Copies]:
        """Each fold's copies. Folds differ by at most one copy, overall and in each class."""
        if self._listed is not None:
            shuffled = self._shuffled_by_class(self._listed)
            yield from (self._tally(shuffled[fold::n_folds]) for fold in range(n_folds))
            return
        left = self.copies
        for n_folds_left in range(n_folds, 0, -1):
            yield (fold := self.random.binomial(left, 1 / n_folds_left))
            left = left - fold

    def holdout(self, share: float) -> Copies:
        """A share of each class, but never its last copy."""
        if self._listed is None:
            spare = self.copies.copy()
            spare[np.unique(self.labels, return_index=True)[1]] -= 1
            return self.random.binomial(spare, share)
        shuffled = self._shuffled_by_class(self._listed)
        sizes = np.bincount(self.labels[shuffled])
        ends = np.cumsum(sizes)
        quotas = np.minimum(np.diff(np.round(ends * share), prepend=0), sizes - 1)
        is_held = np.arange(len(shuffled)) < np.repeat(ends - sizes + quotas, sizes)
        return self._tally(shuffled[is_held])

    def bootstrap(self) -> tuple[Copies, Copies]:
        """As many draws as there are copies, with replacement, and the copies never drawn."""
        if self._listed is None:
            left_out = self.random.binomial(self.copies, 1 / math.e)
            seen = self.copies - left_out
            return seen + self.random.multinomial(left_out.sum(), seen / seen.sum()), left_out
        draws = self.random.integers(self.n_copies, size=self.n_copies)
        never = np.bincount(draws, minlength=self.n_copies) == 0
        return self._tally(self._listed[draws]), self._tally(self._listed[never])

    def sample(self, among: Copies, size: int) -> Copies:
        """Some of the given copies, without replacement."""
        if (total := among.sum()) >= _MOST_HYPERGEOMETRIC:
            return self.random.binomial(among, size / total)
        drawn, rows = np.zeros_like(among), self._order[among[self._order] > 0]
        drawn[rows] = self.random.multivariate_hypergeometric(among[rows], size)
        return drawn

    def _shuffled_by_class(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        rows = rows[self.random.permutation(len(rows))]
        return rows[np.argsort(self.labels[rows], kind="stable")]

    def _tally(self, rows: NDArray[np.intp]) -> Copies:
        return np.bincount(rows, minlength=len(self.labels))
