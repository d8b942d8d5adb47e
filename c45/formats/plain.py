"""Columns that Arrow can read whole, so that their cells never become Python's strings."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from c45.schema.notation import ISO_DATE, MARKS_AMONG_NUMBERS
from c45.schema.text_columns import UNSETTLED
from c45.schema.values import EXACT_INTEGERS, NUMBER

_HEAD = 20
# Text from the first of these up to the second starts with a zero and another digit.
_FIRST_PADDED, _PAST_PADDED = pa.scalar("00"), pa.scalar("0:")


def plain_values(
    cells: Any, missing: Sequence[str], decimal: str | None
) -> tuple[NDArray[Any], Counter[str]] | None:
    """Numbers or ISO dates, and the marks met among them. None if any cell needs thought."""
    met: Counter[str] = Counter()
    if pa.types.is_string(cells.type):
        marks = MARKS_AMONG_NUMBERS.union(missing)
        texts = (cell.as_py() for cell in cells[:_HEAD])
        first = next((text for text in texts if text and text.strip() not in marks), "0")
        is_date = ISO_DATE.fullmatch(first.strip())
        if not (is_date or NUMBER.fullmatch(first.strip().replace(",", "."))):
            return None
        if first != first.strip():
            cells = pc.utf8_trim_whitespace(cells)
        if pc.any(is_mark := pc.is_in(cells, options=_lookup(marks))).as_py():
            met.update(
                {n["values"]: n["counts"] for n in cells.filter(is_mark).value_counts().tolist()}
            )
            cells = pc.if_else(is_mark, None, cells)
        try:
            cells = cells.cast(pa.timestamp("us")) if is_date else _numbers(cells, decimal)
        except ValueError:
            return None
    elif pa.types.is_floating(cells.type):  # A tree must know if they have only 32 bits.
        return cells.to_numpy().copy(), met
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        return cells.to_numpy().astype("datetime64[us]"), met
    if not (pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type)):
        return None
    numbers = cells.to_numpy().astype(np.float64)
    return None if (np.abs(numbers) >= EXACT_INTEGERS).any() else (numbers, met)


def _numbers(cells: Any, decimal: str | None) -> Any:
    is_padded = pc.and_(pc.greater_equal(cells, _FIRST_PADDED), pc.less(cells, _PAST_PADDED))
    if pc.any(is_padded).as_py() or decimal == UNSETTLED:
        raise ValueError("The spelling of these numbers matters.")
    if decimal == ",":  # A point then groups thousands, and must not be read.
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
    return cells.cast(pa.float64())


@lru_cache(8)
def _lookup(marks: frozenset[str]) -> Any:
    return pc.SetLookupOptions(pa.array(marks, pa.string()))


def are_bare(texts: Any, marks: set[str]) -> bool:
    """Whether tidying would leave all these texts as they are, and none means unknown."""
    is_bare = pc.and_(
        pc.ascii_is_printable(texts), pc.equal(pc.ascii_trim_whitespace(texts), texts)
    )
    is_mark = pc.is_in(texts, options=_lookup(frozenset(marks)))
    return bool(pc.all(pc.and_not(is_bare, is_mark)).as_py())
