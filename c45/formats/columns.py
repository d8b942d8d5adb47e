"""Typing a column: the one path that the cells of every format take."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45.errors import InputError, Option, listing, shown, warn
from c45.formats import notation
from c45.formats.cells import words
from c45.formats.plan import Wanted, not_classes
from c45.formats.source import Block, Cells, Source, Words
from c45.options.reading import ReadingOptions
from c45.schema.labels import are_amounts
from c45.schema.spellings import (
    as_classes,
    bare_category,
    bare_class,
    lookalikes,
    respellings,
    told_apart,
    told_together,
)
from c45.schema.values import EXACT_INTEGERS, IDENTIFIER_SHARE, PADDED

_TRUTHS = {"true": True, "false": False, "1": True, "0": False}
_MANY = 1000  # More distinct cells than this are judged by a sample.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_LONG_INTEGER = re.compile(r"[+-]?\d{16,100}")


class ColumnParser:
    """Gives one column of some blocks its type."""

    def __init__(
        self, source: Source, options: ReadingOptions, wanted: Wanted, blocks: Sequence[Block]
    ) -> None:
        self.source, self.options, self.wanted = source, options, wanted
        self.column = source.columns[wanted.position]
        self.parts = [block.cells[wanted.position] for block in blocks]
        if wanted.kind == "numeric":  # Dates are then faults, to be shown as text.
            self.parts = [_spelled(part) if _is_dates(part) else part for part in self.parts]
        self.code = None if wanted.is_chosen else _first_code(self.parts, options.missing)
        if self.code and wanted.kind is None:  # Other blocks may have passed for numbers.
            self._refuse_lost_spellings()
            self.parts = [_spelled(part, source.decimal) for part in self.parts]
        # Text is typed in one piece. The other parts are numbers or dates already.
        is_text = [isinstance(part, Words) for part in self.parts]
        self.is_all_text = all(is_text)
        self.lines = [block.lines for block in compress(blocks, is_text)]
        self.words = Words.joined([part for part in self.parts if isinstance(part, Words)])
        if missing := options.missing:
            self.words = self.words.rewritten(lambda text: None if text in missing else text)
        self.notes: list[str] = []  # For the summary.

    @property
    def distinct(self) -> list[str]:
        return self.words.values

    def attribute(self) -> Any:
        """The column as float64, dates, booleans, categories or, for identifiers, text."""
        kind = self.wanted.kind or self._likely_kind()
        if kind == "numeric":
            return self._numbers()
        if kind == "date":
            return pd.DatetimeIndex(self._dates(), tz="UTC" if self.wanted.utc else None).array
        if kind == "boolean":
            return self._booleans()
        enough = max(IDENTIFIER_SHARE * len(self.words.codes), _MANY)
        if self.wanted.kind is None and len(self.distinct) >= enough:
            # Identifiers are seldom used, and sorting them would take longer than reading them.
            return pd.Index(self.distinct).array.take(self.words.codes, allow_fill=True)
        self._respell(bare_category)
        return self._categories(ordered=kind == "ordered")

    def classes(self) -> "pd.Categorical[Any]":
        """The column as categories, unless it holds amounts. Plain integers stay integers."""
        self._respell(bare_class)
        if not (self.wanted.is_chosen or self.code) and self.column.values is None:
            numbers = [notation.amount(text, self.source.decimal) for text in self.distinct]
            fractions = [t for t, n in zip(self.distinct, numbers, strict=True) if n and n % 1 > 0]
            if fractions and 2 * numbers.count(None) < len(numbers):
                found = f"has fractions such as {shown(fractions[0])}"
                raise self._error(fractions[0], *not_classes(self.column.name, found))
            if None not in numbers and are_amounts(numbers, self.words.codes):
                found = f"has {len(numbers):,} different numbers"
                raise self.source.place.error(
                    *not_classes(self.column.name, found), column=self.column.name
                )
            if self.column.kind is None and all(map(_INTEGER.fullmatch, self.distinct)):
                labels = pd.Index(list(map(int, self.distinct)), dtype="int64")
                return self._sorted_categories(labels)
        return self._categories(are_classes=True)

    def _refuse_lost_spellings(self) -> None:
        """Whole numbers can be spelled again, but 38.9 may have been the code 38.90."""
        numbers = (part for part in self.parts if not (isinstance(part, Words) or _is_dates(part)))
        if any((np.modf(part)[0] > 0).any() for part in numbers):
            raise self.source.place.error(
                f"{shown(self.code)} has a leading zero, unlike the numbers above it. Pass ",
                Option("categorical", [self.column.name]),
                " if the column holds codes, or ",
                Option("numeric", [self.column.name]),
                " if it holds amounts.",
                column=self.column.name,
            )

    def _respell(self, bare: Callable[[str], str]) -> None:
        """Join the spellings of each value, unless the file or the user has listed the column."""
        if self.wanted.is_chosen or self.column.values is not None:
            return
        if changes := respellings(self.words, bare):
            self.words = self.words.rewritten(lambda text: changes.get(text, text))
            self.notes.append(f"In {shown(self.column.name)}, read {told_together(changes)}.")

    def _likely_kind(self) -> str:
        """Numeric if half the cells or most distinct ones are. The rest must then be explained."""
        if any(map(_is_dates, self.parts)):
            return "date"
        if not self.is_all_text or not self.distinct:
            return "numeric"
        if self._prevails(partial(notation.looks_like_date, date_format=self.options.date_format)):
            return "date"
        if not self._prevails(notation.looks_numeric):
            return "categorical"
        if self.code:
            self.notes.append(f"{shown(self.column.name)} holds codes such as {shown(self.code)}.")
        return "categorical" if self.code else "numeric"

    def _prevails(self, fits: Callable[[str], bool]) -> bool:
        sample = [fits(text) for text in self.distinct[:: len(self.distinct) // _MANY + 1]]
        if not any(sample) or 2 * sum(sample) > len(sample):
            return any(sample)
        counts = self._counts()
        return bool(2 * counts @ [fits(text) for text in self.distinct] >= counts.sum())

    def _counts(self) -> NDArray[np.intp]:
        """How many rows hold each distinct cell."""
        return np.bincount(self.words.codes[self.words.codes >= 0])

    def _numbers(self) -> NDArray[np.float64]:
        numbers = [notation.amount(text, self.source.decimal) for text in self.distinct]
        if None in numbers:
            raise self._not_a_number(self.distinct[numbers.index(None)])
        if not self.wanted.is_chosen:
            self._refuse_merged_integers(numbers)
        values = self._whole(np.array([*numbers, np.nan]))
        # So that -999 covers -999.0.
        marks = {notation.number(mark, self.source.decimal) for mark in self.options.missing}
        for mark in marks - {None}:
            values[values == mark] = np.nan
        self._refuse_mixed_units(numbers, [0.0, *(mark for mark in marks if mark is not None)])
        return values

    def _whole(self, values: NDArray[Any]) -> NDArray[Any]:
        """The column, given the value of each distinct text and then that of an unknown."""
        parts: list[Any] = self.parts
        if self.lines:
            read = values.take(self.words.codes)
            pieces = iter(np.split(read, np.cumsum([len(lines) for lines in self.lines])))
            parts = [next(pieces) if isinstance(part, Words) else part for part in parts]
        return np.concatenate(parts, dtype=values.dtype if self.lines else None)

    def _not_a_number(self, text: str) -> InputError:
        marks = notation.decimal_marks(text)
        remedy: list[str | Option]
        if len(marks) == 2:
            remedy = ["Pass ", Option("decimal", ","), " if its comma marks decimals, or "]
            remedy += [Option("decimal", "."), " if it marks thousands."]
        elif marks:
            remedy = ["If all numbers are written so, pass ", Option("decimal", marks), "."]
        elif notation.looks_numeric(text):
            remedy = ["Write it with the minus first, and with one symbol at most."]
        else:
            remedy = _if_unknown(text)
        return self._mismatch(text, "is not a plain number. ", *remedy)

    def _refuse_mixed_units(self, numbers: list[Any], unitless: list[float]) -> None:
        """A bare number may stand among dollars, but 5 among percentages may be 5% or 500%."""
        pairs = zip(self.distinct, numbers, strict=True)
        units = {notation.unit(t): t for t, n in pairs if n == n and n not in unitless}
        plain = (np.nan_to_num(part) for part in self.parts if not isinstance(part, Words))
        if "%" not in units:
            units.pop("", None)
        elif not all(np.isin(part, unitless).all() for part in plain):
            units[""] = ""
        if len(units) > 1:
            other, *_, last = sorted(units, key=bool)
            found = f"{shown(units[last])} stands among numbers with {other or 'no unit'}"
            raise self._error(units[last], f"{found}. Write the whole column in one unit.")

    def _refuse_merged_integers(self, numbers: list[Any]) -> None:
        seen: dict[float, int] = {}
        for text, value in zip(self.distinct, numbers, strict=True):
            is_long = abs(value) >= EXACT_INTEGERS and _LONG_INTEGER.fullmatch(text)
            if is_long and seen.setdefault(value, int(text)) != int(text):
                raise self._error(
                    text,
                    f"{text} and {seen[value]} have too many digits to be told apart. Pass ",
                    Option("ignore", [self.column.name]),
                    " if they are identifiers, or ",
                    Option("numeric", [self.column.name]),
                    " to round them.",
                )

    def _dates(self) -> NDArray[Any]:
        date_format = self.options.date_format or self.column.date_format
        try:
            dates = notation.dates(self.distinct, date_format)
        except (ValueError, re.error):
            raise self.source.place.error(
                f"{date_format!r} is no date format. Correct it.", column=self.column.name
            ) from None
        if np.isnat(dates).any():
            text = self.distinct[np.isnat(dates).argmax()]
            if guess := notation.likely_date_format(text):
                advice = "is not written year first. Name the format, as in "
                raise self._mismatch(text, advice, Option("date_format", guess), ".")
            like = date_format or "2024-01-31"
            raise self._mismatch(text, f"is not a date like {like}. ", *_if_unknown(text))
        return self._whole(np.append(dates, np.datetime64("NaT", "us")))

    def _booleans(self) -> Any:
        truths = [_TRUTHS.get(notation.loosely(text)) for text in self.distinct]
        if None in truths:
            text = self.distinct[truths.index(None)]
            raise self._mismatch(text, "is neither True nor False. ", *_if_unknown(text))
        return pd.array([*truths, None], "boolean").take(self.words.codes)

    def _categories(
        self, *, ordered: bool = False, are_classes: bool = False
    ) -> "pd.Categorical[Any]":
        cells, declared = self.distinct, self.column.values
        if declared is not None and (undeclared := set(cells).difference(declared)):
            text = next(text for text in cells if text in undeclared)
            found = f"{shown(text)} is not among the declared values ({listing(declared)})"
            raise self._error(text, f"{found}. Correct it or declare it.")
        if (in_model := self.wanted.model_values) is not None:
            if are_classes:
                cells = as_classes(cells, list(map(notation.written, in_model)))
            cells = _as_in_model(cells, in_model)
            values = [*in_model, *sorted(set(cells).difference(in_model))]
        elif declared is not None:
            values = [value for value in declared if value not in self.options.missing]
        else:
            if not (self.wanted.is_chosen or self.column.kind):
                self._warn_of_lookalikes()
            if not self.column.keeps_order:
                return self._sorted_categories(pd.Index(cells))
            values = cells
        positions = {value: i for i, value in enumerate(values)}
        codes = self.words.recoded([positions[cell] for cell in cells])
        return pd.Categorical.from_codes(codes, pd.Index(values), ordered, validate=False)

    def _sorted_categories(self, values: "pd.Index[Any]") -> "pd.Categorical[Any]":
        """The column, given the value of each distinct cell."""
        order = values.argsort()
        ranks = np.empty_like(order)
        ranks[order] = np.arange(len(order))
        return pd.Categorical.from_codes(self.words.recoded(ranks), values[order], validate=False)

    def _warn_of_lookalikes(self) -> None:
        if pair := lookalikes(self.distinct):
            counts = dict(zip(self.distinct, self._counts(), strict=True))
            rarer, other = sorted(pair, key=counts.__getitem__)
            message = str(self._error(rarer, told_apart(rarer, other)))
            warn(message)

    def _mismatch(self, text: str, *parts: str | Option) -> InputError:
        """An error for a cell that does not fit the column's kind."""
        if not self.wanted.is_chosen:
            option = Option("categorical", [self.column.name])
            parts += (" If the column holds categories, pass ", option, ".")
        return self._error(text, f"{shown(text)} ", *parts)

    def _error(self, text: str, *parts: str | Option) -> InputError:
        """An error at the first row that holds `text`."""
        row = np.argmax(self.words.codes == self.distinct.index(text))
        line = int(np.concatenate(self.lines)[row])
        return self.source.place.error(*parts, line=line, column=self.column.name)


def _is_dates(cells: Cells) -> bool:
    return not isinstance(cells, Words) and cells.dtype.kind == "M"


def _spelled(cells: Cells, decimal: str | None = None) -> Words:
    if isinstance(cells, Words):
        return cells
    values = pd.DatetimeIndex(cells) if _is_dates(cells) else cells
    return words(values).rewritten(partial(notation.written, decimal=decimal))


def _first_code(parts: list[Cells], missing: Sequence[str]) -> str | None:
    """A number with a leading zero, which shows that the column holds categories."""
    texts = chain.from_iterable(part.values for part in parts if isinstance(part, Words))
    return next((text for text in filter(PADDED.fullmatch, texts) if text not in missing), None)


def _if_unknown(text: str) -> list[str | Option]:
    return ["Correct it, or if it means unknown, pass ", Option("missing", [text]), "."]


def _as_in_model(cells: list[str], values: tuple[Any, ...]) -> list[Any]:
    """The model's own value for each cell, of whatever type. An unseen cell stays as it is."""
    exact = {notation.written(value): value for value in values}
    loose = {notation.loosely(spelling): value for spelling, value in exact.items()}
    return [exact.get(cell, loose.get(notation.loosely(cell), cell)) for cell in cells]
