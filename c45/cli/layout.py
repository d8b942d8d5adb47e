"""Tables for a terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from c45.evaluation import Confusion
from c45.export.alignment import table, width
from c45.printing import printable

_WIDEST_WITH_NAMES = 150  # Room for the 26 letters.
_MOST_CLASSES_IN_A_MATRIX, _MISTAKES_LISTED = 40, 20


def show(*paragraphs: str) -> None:
    """Print paragraphs. The flush lets click see a closed pipe, which it passes over quietly."""
    lines = "\n\n".join(paragraphs).split("\n")
    print("\n".join(map(printable, lines)), flush=True)


def figure(value: float, digits: int = 2) -> str:
    """A number rounded to some decimals, without trailing zeros."""
    return f"{value:.{digits}f}".rstrip("0").removesuffix(".")


def frame_table(frame: pd.DataFrame, text_columns: int) -> str:
    rows = (
        [_precise(cell) if isinstance(cell, float) else cell for cell in row]
        for row in frame.itertuples(index=False)
    )
    return table([list(frame.columns), *rows], text_columns)


def _precise(value: float) -> str:
    """Five decimals, or more for a figure as small as a large table's alpha."""
    return figure(value, 5) if abs(value) >= 0.01 else figure(float(f"{value:.4g}"), 12)


def confusion_table(confusion: Confusion, declared: Iterable[Any]) -> str:
    """A matrix in the declared order of the classes or, for very many, the commonest mistakes."""
    weights = confusion.pairs.to_dict()
    present = dict.fromkeys(label for pair in confusion.pairs.index for label in pair)
    classes = [label for label in dict.fromkeys([*declared, *present]) if label in present]
    if len(classes) > _MOST_CLASSES_IN_A_MATRIX:
        commonest = confusion.mistakes.head(_MISTAKES_LISTED)
        return frame_table(commonest.reset_index(name="commonest errors"), text_columns=2)

    def matrix(names: Sequence[object], heads: Sequence[object], gap: str) -> str:
        rows = (
            [name, *(figure(weights[a, p]) if (a, p) in weights else "." for p in classes)]
            for name, a in zip(names, classes, strict=True)
        )
        return table([["actual \\ predicted", *heads], *rows], gap=gap)

    by_name = matrix(classes, classes, "  ")
    if width(by_name.partition("\n")[0]) <= _WIDEST_WITH_NAMES:
        return by_name
    numbers = range(1, len(classes) + 1)
    return matrix([f"{n:2} {name}" for n, name in enumerate(classes, 1)], numbers, " ")
