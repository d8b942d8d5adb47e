"""Rows that people leave in a table although they are not data: totals, notes, second headers."""

import re

import numpy as np

from c45.formats.notation import number
from c45.formats.plan import Plan
from c45.formats.source import Block, Cells, Source, Words, shown

_TOTAL = re.compile(
    r"(grand |sub-?)?totals?:?|(sum|summe|gesamt|totaal|totale|somme|suma|average|mean):?"
    r"|итого|всего|[合总總小][计計]|합계",
    re.I,
)


def refuse_stray_rows(source: Source, plan: Plan, block: Block, is_last: bool) -> None:
    """Stop at a row that would otherwise be absorbed as one more case."""
    names = [column.name for column in source.columns]
    places = [
        cells.codes == cells.distinct.index(name)
        for name, cells in zip(names, block.cells, strict=True)
        if isinstance(cells, Words) and name in cells.distinct
    ]
    if len(places) == len(names) > 1 and (repeats := np.logical_and.reduce(places)).any():
        line = block.lines[repeats.argmax()]
        raise source.place.error("this row repeats the header. Delete it.", line=line)
    if is_last and (sign := _sign_of_totals(source, plan, block)):
        raise source.place.error(
            f"this looks like totals or a note ({sign}). Delete it, or if it is data, move it up.",
            line=block.lines[-1],
        )


def _sign_of_totals(source: Source, plan: Plan, block: Block) -> str | None:
    """What marks the last row as something other than a case, if anything does."""
    first = next(filter(_ends_known, block.cells), None)
    if isinstance(first, Words) and _TOTAL.fullmatch(word := first.distinct[first.codes[-1]]):
        is_known = any(word in (wanted.model_values or ()) for wanted in plan.columns)
        if not is_known and first.codes[-1] not in first.codes[:-1]:
            return f"it starts with {shown(word)}"
    if plan.target and not _ends_known(block.cells[plan.target.position]):
        if (
            isinstance(first, Words)
            and len(block.cells) > 2
            and sum(map(_ends_known, block.cells)) == 1
        ):
            return "it has one cell and no class"
        for wanted in plan.attributes:
            numbers = _numbers(block.cells[wanted.position], source.decimal)
            above, last = numbers[:-1][np.isfinite(numbers[:-1])], numbers[-1]
            if last and np.count_nonzero(above) > 2 and np.isclose(above.sum(), last):
                return f"it has no class, and the sum of {shown(wanted.name)}"
    return None


def _ends_known(cells: Cells) -> bool:
    return bool(cells.codes[-1] >= 0 if isinstance(cells, Words) else not np.isnan(cells[-1]))


def _numbers(cells: Cells, decimal: str | None) -> np.ndarray:
    if isinstance(cells, Words):
        return cells.spread([number(text, decimal) for text in cells.distinct], None, np.float64)
    return cells if cells.dtype.kind == "f" else np.full(len(cells), np.nan)
