"""Tables for a terminal."""

import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from c45.evaluation import Confusion
from c45.export.text import printable

_WIDEST_WITH_NAMES = 150  # Room for the 26 letters.
_MOST_CLASSES_IN_A_MATRIX, _MISTAKES_LISTED = 40, 20


def show(*paragraphs: str) -> None:
    """Print paragraphs. The flush lets click see a closed pipe, which it passes over quietly."""
    lines = "\n\n".join(paragraphs).split("\n")
    print("\n".join(map(printable, lines)), flush=True)


def table(rows: Iterable[Sequence[object]], text_columns: int = 1, gap: str = "  ") -> str:
    """Align cells: the first columns to the left, and the figures after them to the right."""
    columns = []
    for position, column in enumerate(zip(*rows, strict=True)):
        cells = [_as_shown(str(cell)) for cell in column]
        widths = list(map(_width, cells))
        widest = max(widths)
        pad = str.ljust if position < text_columns else str.rjust
        columns.append([pad(c, widest - w + len(c)) for c, w in zip(cells, widths, strict=True)])
    return "\n".join(gap.join(row).rstrip() for row in zip(*columns, strict=True))


def figure(value: float, digits: int = 2) -> str:
    """A number rounded to some decimals, without trailing zeros."""
    return f"{value:.{digits}f}".rstrip("0").removesuffix(".")


def frame_table(frame: pd.DataFrame, text_columns: int) -> str:
    rows = (
        [figure(cell, 5) if isinstance(cell, float) else cell for cell in row]
        for row in frame.itertuples(index=False)
    )
    return table([list(frame.columns), *rows], text_columns)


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
    if _width(by_name.partition("\n")[0]) <= _WIDEST_WITH_NAMES:
        return by_name
    numbers = range(1, len(classes) + 1)
    return matrix([f"{n:2} {name}" for n, name in enumerate(classes, 1)], numbers, " ")


def _as_shown(text: str) -> str:
    """The text with the escapes that it will be printed with, so that they can be measured."""
    encoding = sys.stdout.encoding or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def _width(text: str) -> int:
    """In terminal cells: two for a Chinese character, and none for a combining mark."""
    if text.isascii():
        return len(text)
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)
