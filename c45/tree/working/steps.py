"""The parts of a working: steps, and the formulas, tables and trees that they show."""

import math
import textwrap
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import pandas as pd

from c45._util.escapes import for_markdown
from c45._util.text import printable, table, width
from c45.tree.text import indented_text

if TYPE_CHECKING:
    from c45.tree.tree import Tree

WIDTH = 77
_MOST_TERMS = 30


class Formula(NamedTuple):
    """A quantity, its formula with the numbers put in, and its value.

    The terms hold no text of the user's: only numbers, brackets, + - * / ^, log2 and sqrt.
    """

    name: str
    terms: str
    value: float

    def __str__(self) -> str:
        sides = dict.fromkeys([printable(self.name), self.terms, figure(self.value)])
        return " = ".join(filter(None, sides))


Exhibit: TypeAlias = "str | Formula | pd.DataFrame | Tree"


def figure(value: float) -> str:
    """To four decimals, unless it is whole or a half."""
    value = round(float(value), 9) + 0.0
    return f"{value:.15g}" if 2 * value % 1 == 0 else f"{value:.4f}"


def sum_of(terms: Iterable[str], sign: str = "+") -> str:
    """A long sum is cut short."""
    listed = list(terms)
    return f" {sign} ".join(listed if len(listed) <= _MOST_TERMS else [*listed[:3], "..."])


class Step:
    """A few sentences, and the formulas, tables and trees that they speak of.

    Attributes
    ----------
    title : str
        A heading, if the step starts a new part.
    text : str
        The sentences.
    exhibits : tuple of str, Formula, DataFrame and Tree
        What is shown below them. A formula has a `name`, its `terms` and its `value`.
    """

    def __init__(
        self, text: str, *exhibits: Exhibit, title: str = "", numbers_nodes: bool = False
    ) -> None:
        self.title, self.text, self.exhibits = title, text, exhibits
        self._numbers_nodes = numbers_nodes  # For a tree whose nodes other steps name by number.

    def parts(self) -> list["str | list[Formula] | pd.DataFrame | Tree"]:
        """The exhibits, with each run of formulas as one."""
        parts: list[str | list[Formula] | pd.DataFrame | Tree] = []
        for exhibit in self.exhibits:
            if not isinstance(exhibit, Formula):
                parts.append(exhibit)
            elif parts and isinstance(parts[-1], list):
                parts[-1].append(exhibit)
            else:
                parts.append([exhibit])
        return parts

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, [wrapped(self.text), *map(self._as_text, self.parts())]))

    def to_markdown(self) -> str:
        blocks = [for_markdown(self.text)]
        for part in self.parts():
            if isinstance(part, pd.DataFrame):
                lines = [f"| {' | '.join(map(for_markdown, row))} |" for row in rows_of(part)]
                lines.insert(1, "|---|" + "--:|" * part.shape[1])
                blocks.append("\n".join(lines))
            else:  # No line of an indented block can end it.
                blocks.append(textwrap.indent(self._as_text(part), "    "))
        return "\n\n".join(filter(None, blocks))

    def _repr_html_(self) -> str:
        blocks = [f"<p>{escape(printable(self.text))}</p>"]
        for part in self.parts():
            if isinstance(part, pd.DataFrame):
                heads, *rows = rows_of(part)
                blocks.append(pd.DataFrame(rows, columns=heads).to_html(index=False))
            elif isinstance(part, str | list):
                blocks.append(f"<pre>{escape(self._as_text(part))}</pre>")
            else:
                blocks.append(part._repr_svg_())
        return "\n".join(blocks)

    def _as_text(self, part: "str | list[Formula] | pd.DataFrame | Tree") -> str:
        if isinstance(part, list):
            return "\n".join(wrapped(str(formula), later_lines="    ") for formula in part)
        if isinstance(part, pd.DataFrame):
            return table(rows_of(part))
        if isinstance(part, str):
            return part
        return indented_text(part, self._numbers_nodes and not part.node_names)


def wrapped(text: str, later_lines: str = "") -> str:
    # textwrap counts characters, so a wide one is padded to the two cells that it takes.
    padded = "".join(character.ljust(width(character), "\0") for character in printable(text))
    filled = textwrap.fill(padded, WIDTH, subsequent_indent=later_lines, break_on_hyphens=False)
    return filled.replace("\0", "")


def rows_of(frame: pd.DataFrame) -> list[list[str]]:
    """The heads and then the rows, as they are shown."""
    names = list(map(str, frame.columns))
    # "gain (book)" stands next to "gain", so "(book)" says enough.
    heads = [
        name.removeprefix(f"{before} ") if name.startswith(f"{before} (") else name
        for before, name in zip(["", *names], names, strict=False)
    ]
    columns = map(_cells, frame.to_numpy(object).T.tolist(), frame.dtypes)
    body = zip(map(str, frame.index), *columns, strict=True)
    return [[str(frame.index.name or ""), *heads], *map(list, body)]


def _cells(values: list[Any], dtype: Any) -> list[str]:
    is_whole = dtype.kind == "f" and all(math.isnan(value) or value % 1 == 0 for value in values)

    def cell(value: Any) -> str:
        if not isinstance(value, float):
            return "" if value is None else str(value)
        return "" if math.isnan(value) else f"{round(value, 9) + 0:.{0 if is_whole else 4}f}"

    return list(map(cell, values))
