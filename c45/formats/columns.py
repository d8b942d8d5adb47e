"""Typing a column: the one path that the cells of every format take."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from c45.errors import InputError, Option, listing, shown, warn
from c45.formats.plain import are_identifiers, plain_values
from c45.formats.plan import Wanted, not_classes
from c45.formats.source import QUOTED, Block, Source, tidy
from c45.options.reading import ReadingOptions
from c45.schema import Attribute, notation, spellings
from c45.schema.arrays import Coded, as_array, as_list
from c45.schema.labels import are_amounts
from c45.schema.text_columns import UNSETTLED, Doubt, StrayWords, read_text
from c45.schema.values import IDENTIFIER_SHARE, PADDED, UNKNOWN_MARKS, written

_TRUTHS = Attribute("", "boolean", (False, True))
_FEW, _MANY = 20, 1000
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")

Part = tuple[Source, ReadingOptions, Sequence[Block]]  # Some rows of a file, and how to read them.


def parsers_for(part: Part, group: list[Wanted]) -> list["ColumnParser"]:
    """Each call of Arrow has a cost, so short columns of numbers are read as one."""
    source, options, blocks = part
    if len(group) > _FEW and source.laid_out_by_hand and not any(w.kind for w in group):
        cells = [block.cells[wanted.position] for wanted in group for block in blocks]
        plain = plain_values(pa.chunked_array(cells), options.missing, source.decimal)
        if plain and plain[0].dtype.kind == "f":  # The marks are counted with the first column.
            columns: Any = zip_longest(
                plain[0].reshape(len(group), -1), plain[1:], fillvalue=Counter()
            )
            return [ColumnParser(part, *pair) for pair in zip(group, columns, strict=True)]
    return [ColumnParser(part, wanted) for wanted in group]


class ColumnParser:
    """Gives one column of some blocks its type."""

    def __init__(self, part: Part, wanted: Wanted, plain: Any = None) -> None:
        source, options, blocks = self.source, self.options, self.blocks = part
        self.wanted = wanted
        self.column = source.columns[wanted.position]
        self.cells = pa.chunked_array([block.cells[wanted.position] for block in blocks])
        self.decimal = options.decimal or source.decimal
        self.date_format = options.date_format or self.column.date_format
        if wanted.kind == "date":
            self.date_format = self.date_format or wanted.notation
        elif wanted.notation and self.decimal in (None, UNSETTLED):
            self.decimal = wanted.notation
        self.listed = wanted.order or self.column.values  # The only categories allowed.
        numbers = map(notation.number, options.missing)
        self.numeric_marks = {number for number in numbers if number is not None}
        self.notes: list[str | Option] = []  # These two are for the summary.
        self.marks_met: Counter[str] = Counter()
        # The rest is Arrow's part of the work, so parsers can be made on several threads.
        self.values = self._plain(plain) if wanted.kind in (None, "numeric", "date") else None
        needs_codes = self.values is None and not pa.types.is_dictionary(self.cells.type)
        self.coded: Any = self.cells.dictionary_encode().combine_chunks() if needs_codes else None

    def _plain(self, plain: Any) -> Any:
        cells, missing = self.cells, self.options.missing
        if not (plain := plain or plain_values(cells, missing, self.decimal)):
            is_free = self.wanted.kind is None and not self.date_format
            is_id = is_free and are_identifiers(cells, [*self.source.marks, *missing])
            return cells.to_pandas().array if is_id else None
        values, marks_met = plain
        kind = "date" if values.dtype.kind == "M" else "numeric"
        has_own_format = kind == "date" and self.date_format and pa.types.is_string(cells.type)
        if self.wanted.kind not in (None, kind) or has_own_format:
            return None
        self.marks_met += marks_met
        if kind == "numeric" and self.decimal == ",":
            self.wanted.notation = ","
        if kind == "numeric" and self.numeric_marks:  # So that -999 covers -999.0.
            values[np.isin(values, list(self.numeric_marks))] = np.nan
        return values

    def attribute(self) -> Any:
        """Floats, dates, booleans, categories or identifiers."""
        kind, values = self.wanted.kind, self.values
        if kind == "boolean":
            return self._booleans()
        if values is None and kind in (None, "numeric", "date"):
            values = self._read()
        if values is not None and values.dtype.kind == "M":
            return pd.DatetimeIndex(values, tz="UTC" if self.wanted.utc else None).array
        if values is not None:
            return values
        texts = self.words.values
        if kind is None and len(texts) >= max(IDENTIFIER_SHARE * len(self.cells), _MANY):
            # Identifiers are seldom used, and sorting them would take longer than reading them.
            return pd.Index(texts).array.take(self.words.codes, allow_fill=True)
        self._respell(spellings.bare_category)
        return self._categories(ordered=kind == "ordered")

    def classes(self) -> "pd.Categorical[Any]":
        """The column as categories, unless it holds amounts. Plain integers stay integers."""
        self._respell(spellings.bare_class)
        texts = self.words.values
        if not (self.wanted.is_chosen or self.listed or any(map(PADDED.fullmatch, texts))):
            decimal = "," if self.decimal == "," else "."
            numbers = [None if ":" in text else notation.amount(text, decimal) for text in texts]
            fractions = [t for t, n in zip(texts, numbers, strict=True) if n and n % 1 > 0]
            if fractions and 2 * numbers.count(None) < len(numbers):
                found = f"has fractions such as {shown(fractions[0])}"
                raise self._error(fractions[0], *not_classes(self.column.name, found))
            if None not in numbers and are_amounts(numbers, self.words.codes):
                found = f"has {len(numbers):,} different numbers"
                raise self._error(texts[0], *not_classes(self.column.name, found))
            if self.column.kind is None and all(map(_INTEGER.fullmatch, texts)):
                return self._sorted_categories(pd.Index(list(map(int, texts)), dtype="int64"))
        return self._categories(are_classes=True)

    @cached_property
    def words(self) -> Coded:
        """The cells as text, so that each distinct one is looked at once."""
        kept = {*self.options.keep, *(self.wanted.model_values or ()), *(self.wanted.order or ())}
        marks, is_text = {*self.source.marks} - kept, pa.types.is_string(self.cells.type)
        if pa.types.is_dictionary(self.cells.type):
            column = cast(Coded, as_array(self.cells))
            self.listed = self.listed or [tidy(written(value)) for value in column.values]
        else:
            coded = self.coded
            distinct = pd.arrays.ArrowExtensionArray(coded.dictionary)
            codes = coded.indices.fill_null(-1) if coded.null_count else coded.indices
            column = Coded(codes.to_numpy(), as_list(distinct))
        column = column.rewritten(self.source.decode if is_text else lambda v: tidy(written(v)))
        self._count_marks(column, marks)
        marks.update(self.options.missing)
        return column.rewritten(lambda text: None if text in marks else text.replace(QUOTED, ""))

    def _count_marks(self, column: Coded, marks: set[str] | frozenset[str]) -> None:
        for mark in marks.intersection(column.values):
            self.marks_met[mark] += int((column.codes == column.values.index(mark)).sum())

    def _read(self) -> NDArray[Any] | None:
        """Numbers or dates, or None for categories."""
        if marks := self.numeric_marks:
            self.words = self.words.rewritten(lambda t: None if notation.number(t) in marks else t)
        kind = self.wanted.kind if self.words.values else self.wanted.kind or "numeric"
        try:
            reading = read_text(self.words, kind, self.decimal, self.date_format)
        except Doubt as doubt:
            raise self._doubted(doubt) from None
        if reading.remark and self.wanted.kind is None:
            self.notes.append(f"{shown(self.column.name)} {reading.remark}. ")
        if reading.values is None:
            return None
        self.wanted.notation = self.wanted.notation or reading.notation
        self._count_marks(self.words, notation.MARKS_AMONG_NUMBERS)
        return reading.values.take(self.words.codes)

    def _doubted(self, doubt: Doubt) -> InputError:
        advice = (
            " If the column holds categories, pass ",
            Option("categorical", [self.column.name]),
            ".",
        )
        return self._error(
            doubt.text, doubt.finding, *doubt.advice, *advice * (not self.wanted.is_chosen)
        )

    def _respell(self, bare: Callable[[str], str]) -> None:
        """Join the spellings of each value, unless the file or the user has listed the column."""
        changes = spellings.respellings(self.words, bare)
        if changes and not (self.wanted.is_chosen or self.listed):
            self.words = self.words.rewritten(lambda text: changes.get(text, text))
            self.notes += [
                f"In {shown(self.column.name)}, read {spellings.told_together(changes)}. ",
                *("To keep them apart, pass ", Option("categorical", [self.column.name]), ". "),
            ]

    def _booleans(self) -> Any:
        codes = {text: _TRUTHS.loose_code(text) for text in self.words.values}
        if strays := [text for text, code in codes.items() if code < 0]:
            raise self._doubted(StrayWords(strays, "neither True nor False"))
        return pd.array([*map(bool, codes.values()), None], "boolean").take(self.words.codes)

    def _categories(
        self, *, ordered: bool = False, are_classes: bool = False
    ) -> "pd.Categorical[Any]":
        cells, listed = self.words.values, self.listed
        if listed and (unlisted := set(cells).difference(listed)):
            text = next(text for text in cells if text in unlisted)
            found = f"{shown(text)} is not among the declared values ({listing(listed)})"
            raise self._error(text, f"{found}. Correct it or declare it.")
        if (in_model := self.wanted.model_values) is not None:
            exact = {written(value): value for value in in_model}
            if are_classes:
                cells = spellings.as_classes(cells, list(exact))
            else:  # Programs change cells in saving them: TRUE for True, 1.0 for 1.
                code = Attribute("", "categorical", in_model).loose_code
                exact = {c: in_model[code(c)] for c in cells if code(c) >= 0} | exact
            cells = [exact.get(cell, cell) for cell in cells]
            values = [*in_model, *sorted(set(cells).difference(in_model))]
        elif listed:
            unknown = {*self.options.missing, *(set(UNKNOWN_MARKS) & set(self.source.marks))}
            values = [v for v in dict.fromkeys(listed) if v not in unknown or v in cells]
        else:
            if not (self.wanted.is_chosen or self.column.kind):
                self._warn_of_lookalikes()
            if not self.column.keeps_order:
                return self._sorted_categories(pd.Index(cells))
            values = cells
        positions = {value: i for i, value in enumerate(values)}
        codes = self.words.recode([positions[cell] for cell in cells])
        return pd.Categorical.from_codes(codes, pd.Index(values), ordered, validate=False)

    def _sorted_categories(self, values: "pd.Index[Any]") -> "pd.Categorical[Any]":
        """The column, given the value of each distinct cell."""
        order = values.argsort()
        codes = self.words.recode(order.argsort().tolist())
        return pd.Categorical.from_codes(codes, values[order], validate=False)

    def _warn_of_lookalikes(self) -> None:
        if pair := spellings.lookalikes(self.words.values):
            rarer, other = sorted(pair, key=lambda text: self._rows_with(text).sum())
            warn(str(self._error(rarer, spellings.told_apart(rarer, other))))

    def _rows_with(self, text: str) -> NDArray[np.bool_]:
        return np.asarray(self.words.codes == self.words.values.index(text))

    def _error(self, text: str, *parts: str | Option) -> InputError:
        """An error at the first row that holds `text`."""
        lines = np.concatenate([block.lines for block in self.blocks])
        line = int(lines[self._rows_with(text).argmax()])
        return self.source.place.error(*parts, line=line, column=self.column.name)
