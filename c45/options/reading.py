"""What a user can say about a file."""

import csv
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from c45.errors import Option, refuse
from c45.options.declaration import FLAG, Allowed, Options, one_of, option, whole

_TEXT, _TEXTS = Allowed("text", parse=str), Allowed("a list of texts", parse=list)
_CHARACTER = Allowed(
    "one character, other than a quote or a line end",
    lambda mark: isinstance(mark, str) and len(mark) == 1 and mark not in '"\r\n',
    str,
)
# To pandas, 0 says that there is a header, so numbers are refused.
_TRUE_OR_FALSE = FLAG._replace(accepts=lambda value: isinstance(value, bool))


@dataclass(frozen=True, kw_only=True)
class ColumnOptions(Options):
    """Which columns to read, and as what. A model settles these for the rows that it classifies."""

    target: str | None = option(None, _TEXT, "The column of classes, if it is not the last.")
    ignore: Sequence[str] = option((), _TEXTS, "A column to leave out.")
    categorical: Sequence[str] = option((), _TEXTS, "A column to read as categories.")
    numeric: Sequence[str] = option((), _TEXTS, "A column to read as numbers.")
    ordered: Any = option(
        (), _TEXTS, "A column and its categories from least to most, as size=small,medium,large."
    )
    weights: str | None = option(None, _TEXT, "The column that holds each row's weight or count.")


@dataclass(frozen=True, kw_only=True)
class LayoutOptions(Options):
    """How the cells are written. An error asks for one of these when a file needs it."""

    missing: Sequence[str] = option(
        (), _TEXTS, "A cell that means unknown, besides ?, NA and blank."
    )
    keep: Sequence[str] = option((), _TEXTS, "A mark such as NA that is a category, not unknown.")
    encoding: str | None = option(None, _TEXT, "Such as cp1252 or gbk, if it is not UTF-8.")
    separator: str | None = option(None, _CHARACTER, r"What stands between cells; \t is a tab.")
    decimal: str | None = option(None, one_of([".", ","]), "The decimal mark.")
    header: bool | None = option(None, _TRUE_OR_FALSE, "Whether the first row holds the names.")
    skip: int | None = option(None, whole(), "How many lines stand above the table.")
    date_format: str | None = option(None, _TEXT, "How dates are written, such as %d/%m/%Y.")
    sheet: str | None = option(None, _TEXT, "The sheet of a workbook.")


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(LayoutOptions, ColumnOptions):
    def __post_init__(self) -> None:
        tidy = vars(self)  # The class is frozen.
        for name in ("ignore", "categorical", "numeric", "missing", "keep"):
            items = [tidy[name]] if isinstance(tidy[name], str | int | float) else tidy[name]
            tidy[name] = [] if items is None else list(map(str, items))
        tidy["missing"] = [unicodedata.normalize("NFC", mark.strip()) for mark in self.missing]
        tidy["ordered"] = _orders(self.ordered)
        if self.separator == r"\t":  # A tab is hard to type in a shell.
            tidy["separator"] = "\t"
        super().__post_init__()

    def adding(self, option: Option) -> "ReadingOptions":
        name, value = option
        changes: Any = {name: getattr(self, name) + value if isinstance(value, list) else value}
        return replace(self, **changes)


def _orders(given: Any) -> dict[str, list[str]]:
    """From a dict of lists, or from texts as they are typed in a command."""
    if not isinstance(given, Mapping):
        pairs = (
            str(text).partition("=") for text in ([given] if isinstance(given, str) else given)
        )
        given = {name: next(csv.reader([values]), []) for name, _, values in pairs}
    for name, values in given.items():
        if not isinstance(values, list | tuple) or len(values) < 2:
            refuse("ordered", name, f"the categories in order, as in {name}=small,medium,large")
    return {
        str(name): [unicodedata.normalize("NFC", str(value).strip()) for value in values]
        for name, values in given.items()
    }
