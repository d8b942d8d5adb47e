"""The classes of a table's rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from c45.errors import InputError, listing, shown
from c45.schema.arrays import Array, as_array, as_coded
from c45.schema.attribute import UNKNOWN
from c45.schema.inference import sole_family
from c45.schema.spellings import as_classes, bare_class, respelled
from c45.schema.tables import as_table
from c45.schema.values import family

MAX_CLASSES = 10_000
_FEW_CLASSES = 20


class Labels(NamedTuple):
    codes: NDArray[np.int32]  # Positions in `classes`.
    classes: NDArray[Any]  # Those that occur, sorted.
    order: NDArray[np.intp]  # Positions in `classes`, in declared order.

    def among(self, classes: NDArray[Any]) -> NDArray[np.int32]:
        """Each row's position in the classes of a fitted tree, -1 if it is not there."""
        known = {label: code for code, label in enumerate(classes.tolist())}
        found = as_classes(self.classes.tolist(), list(known))
        codes = np.array([known.get(label, UNKNOWN) for label in found], dtype=np.int32)
        if codes.max() == UNKNOWN and family(found[0]) != family(fitted := next(iter(known))):
            raise InputError(
                f"y has {found[0]!r}, but the tree's classes are {family(fitted)} such as "
                f"{fitted!r}. Convert y to that type."
            )
        _refuse_strangers(found, list(known))
        return codes[self.codes]


def as_fitted(y: Any, classes: NDArray[Any]) -> Any:
    """The true classes of some rows, spelled as a model's are, so that they can be compared."""
    known = classes.tolist()
    if classes.dtype.kind not in "iufU" and not isinstance(known[0], str):
        return y
    column = as_coded(as_target(y, len(y))[0], "y")
    column = column.keeping(column.used())
    found = as_classes(column.values, known)
    _refuse_strangers(found, known)
    return y if found == column.values else np.array([*found, None], object)[column.codes]


def _refuse_strangers(found: list[Any], known: list[Any]) -> None:
    """A single class proves nothing, because a small fold can hold just one that is rare."""
    if len(found) > 1 and set(known).isdisjoint(found):
        raise InputError(f"y has {no_such_classes(found, known)}")


def no_such_classes(found: Sequence[Any], known: Sequence[Any]) -> str:
    """What to say of rows that would all count as errors."""
    return (
        f"{listing(found)}, but the model's classes are {listing(known)}. "
        "Check that this is the right column. Spell the classes as in training."
    )


def as_target(y: Any, n_rows: int) -> tuple[Array, str | None]:
    """The labels as one column, paired with the rows by position, and that column's name."""
    if y is None:
        raise InputError("c45 requires y to be passed, but the target y is None.")
    if isinstance(y, str):
        raise InputError(
            f"y is the text {shown(y)}, not a class for each row. If it names a column, "
            f"pass X.drop(columns={shown(y)}) and X[{shown(y)}]."
        )
    y = y.collect() if hasattr(type(y), "collect") else y  # A lazy frame.
    name, array = getattr(y, "name", None), y
    if len(getattr(y, "shape", ())) < 2:
        array = as_array(y)
    if len(getattr(array, "shape", (n_rows,))) != 1:
        if array.shape[1:] != (1,):
            raise InputError(f"y has the shape {array.shape}. Pass one class for each row.")
        table = as_table(array)
        name = table.names[0] if table.names and table.named else None
        array = as_array(table.columns[0])
    if len(array) != n_rows:
        raise InputError(f"X has {n_rows:,} rows but y has {len(array):,}. Pass one class a row.")
    return array, name if name and isinstance(name, str) else None


def read_labels(array: Array, *, respell: bool = True) -> Labels:
    column = as_coded(array, "y")
    if n_unknown := np.count_nonzero(column.codes == UNKNOWN):
        raise InputError(
            f"y is unknown (NaN, None, '?' or empty) in {n_unknown:,} of {len(column):,} rows. "
            "Drop those rows or give them a class."
        )
    if column.declared:
        column = column.keeping(column.used())
    if respell:
        column = respelled(column, bare_class, "Column of classes", "pd.Categorical(y)")
    values = column.values
    found = sole_family("y", values)
    if found == "numbers" and not column.categories:
        _refuse_fractions(values)
        if are_amounts(values, column.codes):
            raise InputError(
                f"y has {len(values):,} different numbers in {len(column):,} rows, but c45 "
                "predicts classes and has no regression. Make classes of the numbers, as with "
                "pd.qcut(y, 4). If they are classes already, pass pd.Categorical(y)."
            )
    if len(values) > MAX_CLASSES:
        raise InputError(
            f"y has {len(values):,} classes; the limit is {MAX_CLASSES:,}. "
            "Check that it is the right column, or group its classes."
        )
    if isinstance(array, np.ndarray) and array.dtype != object:
        classes = np.array(values, dtype=array.dtype)
    else:
        classes = np.array(values) if found in ("numbers", "booleans") else np.fromiter(values, "O")
    try:
        by_value = np.argsort(classes)
    except TypeError:
        raise InputError(f"Unknown label type: y holds {found}. Convert them to text.") from None
    ranks = np.argsort(by_value)
    order = ranks if column.declared else np.arange(len(values))
    return Labels(column.recode(ranks.tolist()), classes[by_value], order)


def are_amounts(numbers: Sequence[Any], codes: NDArray[Any]) -> bool:
    """Whether whole numbers are prices or the like. `codes` has each row's position among them.

    Amounts are many, and a good part of them occur only once. Classes can be as many and as rare,
    but then they are numbered from 0 or 1, with few gaps.
    """
    if len(numbers) <= _FEW_CLASSES:
        return False
    numbered = -1 <= min(numbers) <= 5 and max(numbers) <= 2 * len(numbers)
    n_single = np.count_nonzero(np.bincount(codes[codes >= 0]) == 1)
    return bool(not numbered and n_single >= len(numbers) / 10)


def _refuse_fractions(values: list[Any]) -> None:
    for value in values:
        if not isinstance(value, int) and not float(value).is_integer():
            raise InputError(
                f"Unknown label type: continuous. y has {value!r}, but c45 predicts classes. "
                "Bin the numbers or, if they name classes, convert them to text."
            )
