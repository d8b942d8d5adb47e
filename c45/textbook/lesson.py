"""What a worked example is made of, and how it prints."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from c45.export.alignment import table, width
from c45.tree import Tree

_WIDTH = 77
_INDENT = "   "


class Step:
    """A few sentences, and the formulas, tables and trees that they speak of."""

    def __init__(self, text: str, *exhibits: str | pd.DataFrame | Tree) -> None:
        self.text, self.exhibits = text, exhibits

    def __repr__(self) -> str:
        shown = (_table(e) if isinstance(e, pd.DataFrame) else str(e) for e in self.exhibits)
        return "\n\n".join([_wrap(self.text), *shown])


Steps = Iterator[Step]


class Example(NamedTuple):
    """An example that is yet to be computed."""

    name: str
    title: str
    source: str
    steps: Callable[[], Steps]


def example(title: str, source: str) -> Callable[[Callable[[], Steps]], Example]:
    return lambda steps: Example(steps.__name__, title, source, steps)


@dataclass(frozen=True, repr=False)
class Lesson:
    """A computed example."""

    title: str
    source: str
    steps: tuple[Step, ...]

    def __repr__(self) -> str:
        steps = (
            f"{number}. {textwrap.indent(str(step), _INDENT).lstrip()}"
            for number, step in enumerate(self.steps, 1)
        )
        return "\n\n".join([f"{self.title}\n{_wrap(self.source)}", *steps])


def _wrap(text: str) -> str:
    # textwrap counts characters, so a wide one is padded to the two cells that it takes.
    padded = "".join(character.ljust(width(character), "\0") for character in text)
    return textwrap.fill(padded, _WIDTH, break_on_hyphens=False).replace("\0", "")


def _table(frame: pd.DataFrame) -> str:
    # "gain (book)" stands next to "gain", so "(book)" says enough.
    heads = [name[max(name.find("("), 0) :] for name in frame.columns]
    columns = (_cells(frame[name]) for name in frame.columns)
    return table([[frame.index.name or "", *heads], *zip(frame.index, *columns, strict=True)])


def _cells(column: "pd.Series") -> list[str]:
    whole = column.dtype == float and (column.dropna() % 1 == 0).all()
    digits = 0 if whole else 4
    shown = column.map(lambda v: f"{v:.{digits}f}" if isinstance(v, float) else str(v))
    return shown.where(column.notna(), "").tolist()
