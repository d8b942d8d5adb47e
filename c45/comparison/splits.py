"""How a comparison divides each data set: by its own draws, or by the user's splits."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from c45.comparison.data import DataSet, naming
from c45.errors import InputError, Option
from c45.options.declaration import fraction, whole
from c45.schema import Copies, Resampler
from c45.tree import Indices

Pairs: TypeAlias = list[tuple[Indices, Indices]]


@dataclass(frozen=True)
class Resampling:
    folds: int
    repeats: int
    test_share: float | None
    seed: int
    pruning_share: float | None = None

    def __post_init__(self) -> None:
        whole(2).check("folds", self.folds)
        whole(1).check("repeats", self.repeats)
        whole().check("random_state", self.seed)
        for name in ("test_share", "pruning_share"):
            if (share := getattr(self, name)) is not None:
                fraction().check(name, share)

    @property
    def n_splits(self) -> int:
        return self.repeats * (1 if self.test_share else self.folds)

    def splits(self, data: "DataSet | Design") -> Iterator[tuple[int, int, Copies]]:
        """The repeat, the fold and the test rows. They depend only on the seed and the classes."""
        for repeat in range(self.repeats):
            resampler = Resampler(data.labels, data.copies, [self.seed, repeat])
            if self.test_share:
                yield repeat, 0, resampler.holdout(self.test_share)
            else:
                yield from ((repeat, *fold) for fold in enumerate(resampler.folds(self.folds)))

    def test_to_train(self, name: str, data: DataSet) -> float:
        """Test rows per training row. A set that cannot be divided is refused."""
        n_rows = int(data.copies.sum())
        too_few = f"Data set {name!r} has {n_rows:,} rows, too few for "
        if self.test_share is None:
            if n_rows < self.folds:
                raise InputError(too_few, Option("folds", self.folds), ". Use fewer folds.")
            return 1 / (self.folds - 1)
        if not (n_test := int(next(self.splits(data))[2].sum())):
            raise InputError(too_few, Option("test_share", self.test_share), ". Use folds.")
        return n_test / (n_rows - n_test)

    def __str__(self) -> str:
        if self.test_share:
            return f"{self.repeats} hold-outs of {100 * self.test_share:.3g}%"
        return f"{self.repeats} x {self.folds}-fold cross-validation"


class Division(NamedTuple):
    """The copies of each row in each part of one split."""

    repeat: int
    fold: int
    train: Copies
    test: Copies
    pruning: Copies | None  # A part of `train`.


@dataclass(frozen=True, eq=False)
class Design:
    """One data set's splits. They are drawn afresh when asked for, so a result stays small."""

    plan: Resampling
    labels: NDArray[np.int32]
    copies: Copies
    given: Pairs | None  # In place of the plan's own draws.
    test_to_train: float

    def __len__(self) -> int:
        return self.plan.n_splits if self.given is None else len(self.given)

    def __iter__(self) -> Iterator[Division]:
        for number, (repeat, fold, train, test) in enumerate(self._train_and_test()):
            pruning = None
            if share := self.plan.pruning_share:
                # By number, so that the same splits get the same pruning sets when given back.
                pruning = Resampler(self.labels, train, [self.plan.seed, number, 1]).holdout(share)
            yield Division(repeat, fold, train, test, pruning)

    def _train_and_test(self) -> Iterator[tuple[int, int, Copies, Copies]]:
        if self.given is None:
            for repeat, fold, test in self.plan.splits(self):
                yield repeat, fold, self.copies - test, test
            return
        for fold, pair in enumerate(self.given):
            train, test = (np.bincount(rows, minlength=len(self.copies)) for rows in pair)
            yield 0, fold, train * self.copies, test * self.copies


def make_designs(plan: Resampling, splits: Any, sets: Mapping[str, DataSet]) -> dict[str, Design]:
    """Each set's design, checked before any learner runs."""
    if splits is not None and plan.test_share is not None:
        raise InputError(
            Option("test_share", plan.test_share), " has no effect with your own splits. Drop one."
        )
    if isinstance(splits, Iterator):  # Every set needs it, and it can be read only once.
        splits = list(splits)
    designs = {}
    for name, data in sets.items():
        if splits is None:
            given, ratio = None, plan.test_to_train(name, data)
        else:
            with naming(f"Data set {name!r}: "):
                given = _pairs(splits, name, data, plan.seed)
            train, test = np.sum([[data.copies[rows].sum() for rows in pair] for pair in given], 0)
            ratio = float(test / train)
        designs[name] = Design(plan, data.labels, data.copies, given, ratio)
    return designs


def describe(designs: Iterable[Design]) -> str:
    """The method, for the title of a summary."""
    first, *others = designs
    method = str(first.plan)
    if first.given is not None:
        is_even = all(len(other) == len(first) for other in others)
        method = f"{len(first)} given split{'s' * (len(first) > 1)}" if is_even else "given splits"
    if share := first.plan.pruning_share:
        method += f", pruning on {100 * share:.3g}% of the training rows"
    return method


def _pairs(splits: Any, name: str, data: DataSet, seed: int) -> Pairs:
    if isinstance(splits, Mapping):
        splits = {str(key): value for key, value in splits.items()}.get(name)
    if hasattr(splits, "get_n_splits") and not isinstance(splits, type):
        splits = _run_splitter(splits, data, seed)
    try:
        pairs = [(np.array(train), np.array(test)) for train, test in splits]
    except (TypeError, ValueError):
        pairs = []
    if not pairs:
        raise InputError(
            "found no splits. Give a list of (train, test) row positions, a scikit-learn "
            "splitter, or a dict with one of those for each data set."
        )
    n_rows = len(data.labels)
    for number, pair in enumerate(pairs):
        if not all(rows.ndim == 1 and rows.size and rows.dtype.kind in "iu" for rows in pair):
            raise InputError(
                f"split {number} is not two lists of row positions. Give whole numbers, with at "
                "least one row to train on and one to test."
            )
        if not all(rows.min() >= 0 and rows.max() < n_rows for rows in pair):
            raise InputError(
                f"split {number} has a row that is not there. Give positions from 0 to "
                f"{n_rows - 1}, counting only rows with a class and a weight above 0."
            )
        pairs[number] = pair[0].astype(np.intp), pair[1].astype(np.intp)
        if (times := np.bincount(np.concatenate(pairs[number]))).max() > 1:
            raise InputError(
                f"split {number} has row {times.argmax()} more than once. Train on a row or test "
                "on it, once at most."
            )
    return pairs


def _run_splitter(splitter: Any, data: DataSet, seed: int) -> list[Any]:
    if getattr(splitter, "random_state", 0) is None:  # So that the run can be repeated or resumed.
        splitter = copy(splitter)
        splitter.random_state = seed
    try:
        return list(splitter.split(data.rows.X, data.classes[data.labels]))
    except ValueError as error:
        raise InputError(
            f"{type(splitter).__name__} could not split it: {str(error).rstrip('.')}. "
            "If it needs groups, pass list(splitter.split(X, y, groups))."
        ) from None
