"""Columns that Arrow can read whole, so that their cells never become Python's strings."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from c45.schema.notation import ISO_DATE, MARKS_AMONG_NUMBERS, looks_like_date, looks_numeric
from c45.schema.text_columns import UNSETTLED
from c45.schema.values import EXACT_INTEGERS, IDENTIFIER_SHARE, NUMBER

_HEAD, _MANY = 20, 2000
# Text from the first of these up to the second starts with a zero and another digit.
_FIRST_PADDED, _PAST_PADDED = pa.scalar("00"), pa.scalar("0:")


def plain_values(
    cells: Any, missing: Sequence[str], decimal: str | None
) -> tuple[NDArray[Any], Counter[str]] | None:
    """Numbers or ISO dates, and the marks met among them. None if any cell needs thought."""
    met: Counter[str] = Counter()
    if pa.types.is_string(cells.type):
        marks = MARKS_AMONG_NUMBERS.union(missing)
        head = (cell.as_py() or "" for cell in islice(cells, _HEAD))
        first = next((text for text in head if text.strip() not in marks), "0")
        is_date = bool(ISO_DATE.fullmatch(first.strip()))
        if not (is_date or NUMBER.fullmatch(first.strip().replace(",", "."))):
            return None
        texts = cells if first == first.strip() else pc.utf8_trim_whitespace(cells)
        # Most columns have no marks. Arrow takes "nan" for a number, but it has to be counted.
        cells = None if missing else _parsed(texts, is_date, decimal)
        if cells is None or (not is_date and pc.any(pc.is_nan(cells)).as_py()):
            is_mark = pc.is_in(texts, pa.array(marks))
            met.update(
                {n["values"]: n["counts"] for n in texts.filter(is_mark).value_counts().tolist()}
            )
            if (cells := _parsed(pc.if_else(is_mark, None, texts), is_date, decimal)) is None:
                return None
    elif pa.types.is_floating(cells.type):  # A tree must know if they have only 32 bits.
        return cells.to_numpy().copy(), met
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        return cells.to_numpy().astype("datetime64[us]"), met
    if not (pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type)):
        return None
    numbers = cells.to_numpy().astype(np.float64, copy=False)
    largest = max(np.fmax.reduce(numbers), -np.fmin.reduce(numbers))
    return None if largest >= EXACT_INTEGERS else (np.require(numbers, requirements="W"), met)


def _parsed(texts: Any, is_date: bool, decimal: str | None) -> Any:
    if decimal == "," and not is_date:  # A point then groups thousands, and must not be read.
        texts = pc.replace_substring(pc.replace_substring(texts, ".", "_"), ",", ".")
    try:
        cells = texts.cast(pa.timestamp("us") if is_date else pa.float64())
    except pa.ArrowInvalid:
        return None
    is_padded = pc.and_(pc.greater_equal(texts, _FIRST_PADDED), pc.less(texts, _PAST_PADDED))
    return None if decimal == UNSETTLED or pc.any(is_padded).as_py() else cells


def are_identifiers(cells: Any, marks: Collection[str]) -> bool:
    """Whether this is text with a new value in nearly every row, and nothing in it to tidy."""
    head: Any = cells[:_MANY].unique() if pa.types.is_string(cells.type) else ()
    if len(head) < IDENTIFIER_SHARE * _MANY or head.null_count:
        return False
    texts = head[:: _MANY // _HEAD].to_pylist()
    if any(looks_numeric(text) or looks_like_date(text) for text in texts):
        return False
    is_bare = pc.and_(
        pc.ascii_is_printable(cells), pc.equal(pc.ascii_trim_whitespace(cells), cells)
    )
    return bool(pc.all(pc.and_not(is_bare, pc.is_in(cells, pa.array([*marks], "string")))).as_py())
