"""What a worked example is made of, and how it prints."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import pandas as pd

from c45._util.text import table, width
from c45.export import to_svg
from c45.tree import Tree

_WIDTH = 77
_INDENT = "   "


class Step:
    """A few sentences, and the formulas, tables and trees that they speak of.

    Attributes
    ----------
    text : str
        The sentences.
    exhibits : tuple of str, DataFrame and Tree
        What is shown below them.
    """

    def __init__(self, text: str, *exhibits: str | pd.DataFrame | Tree) -> None:
        self.text, self.exhibits = text, exhibits

    def __repr__(self) -> str:
        shown = (table(_rows(e)) if isinstance(e, pd.DataFrame) else str(e) for e in self.exhibits)
        return "\n\n".join([_wrap(self.text), *shown])

    def _repr_html_(self) -> str:
        return "\n".join([f"<p>{escape(self.text)}</p>", *map(_html, self.exhibits)])


Steps = Iterator[Step]


class Example(NamedTuple):
    """An example that is yet to be computed."""

    name: str
    title: str
    source: str
    steps: Callable[[], Steps]


def example(title: str, source: str) -> Callable[[Callable[[], Steps]], Example]:
    """Make an example of a generator of steps, under the generator's name."""
    return lambda steps: Example(steps.__name__, title, source, steps)


@dataclass(frozen=True, repr=False)
class Lesson:
    """A computed example. It prints as the command does, and has pictures in a notebook.

    Attributes
    ----------
    title, source : str
        What it shows, and where it comes from.
    steps : tuple of Step
        The working, in order.
    """

    title: str
    source: str
    steps: tuple[Step, ...]

    def __repr__(self) -> str:
        steps = (
            f"{number}. {textwrap.indent(str(step), _INDENT).lstrip()}"
            for number, step in enumerate(self.steps, 1)
        )
        return "\n\n".join([f"{self.title}\n{_wrap(self.source)}", *steps])

    def _repr_html_(self) -> str:
        steps = "".join(f"<li>{step._repr_html_()}</li>" for step in self.steps)
        return f"<h3>{escape(self.title)}</h3><p>{escape(self.source)}</p><ol>{steps}</ol>"


def _wrap(text: str) -> str:
    # textwrap counts characters, so a wide one is padded to the two cells that it takes.
    padded = "".join(character.ljust(width(character), "\0") for character in text)
    return textwrap.fill(padded, _WIDTH, break_on_hyphens=False).replace("\0", "")


def _html(exhibit: str | pd.DataFrame | Tree) -> str:
    if isinstance(exhibit, pd.DataFrame):
        heads, *rows = _rows(exhibit)
        return pd.DataFrame(rows, columns=list(heads)).to_html(index=False)
    return to_svg(exhibit) if isinstance(exhibit, Tree) else f"<pre>{escape(exhibit)}</pre>"


def _rows(frame: pd.DataFrame) -> list[Sequence[object]]:
    """The heads and then the rows, as they are shown."""
    # "gain (book)" stands next to "gain", so "(book)" says enough.
    heads = [name[max(name.find("("), 0) :] for name in frame.columns]
    columns = (_cells(frame[name]) for name in frame.columns)
    return [[frame.index.name or "", *heads], *zip(frame.index, *columns, strict=True)]


def _cells(column: "pd.Series") -> list[str]:
    whole = column.dtype == float and (column.dropna() % 1 == 0).all()
    digits = 0 if whole else 4
    shown = column.map(lambda v: f"{v:.{digits}f}" if isinstance(v, float) else str(v))
    return shown.where(column.notna(), "").tolist()
