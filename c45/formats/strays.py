"""Rows that people leave in a table although they are not data: totals, notes, second headers."""

import re

import numpy as np

from c45.errors import shown, warn
from c45.formats.notation import amount, looks_numeric
from c45.formats.plan import Plan
from c45.formats.source import Block, Cells, Source, Words

_TOTAL = re.compile(
    r"(grand |sub-?)?totals?:?|(sum|summe|gesamt|totaal|totale|somme|suma|average|mean):?"
    r"|итого|всего|[合总總小][计計]|합계",
    re.I,
)


def without_stray_rows(source: Source, plan: Plan, block: Block, is_last: bool) -> Block:
    """Drop a last row that is plainly of totals. Stop at any other that would pass for a case."""
    _refuse_repeated_header(source, block)
    if not is_last:
        return block
    word, line = _word_for_totals(plan, block), block.lines[-1]
    if word and _lacks_class_and_categories(plan, block):
        warn(f"{source.place.name}: skipped the totals in {source.place.unit} {line}.")
        block = Block(block.lines[:-1], list(map(_without_last, block.cells)))
        if not block.lines:
            return block
        word, line = _word_for_totals(plan, block), block.lines[-1]
    if sign := f"it starts with {shown(word)}" if word else _sign_of_totals(source, plan, block):
        raise source.place.error(
            f"this looks like totals or a note ({sign}). Delete it, or if it is data, move it up.",
            line=line,
        )
    return block


def _refuse_repeated_header(source: Source, block: Block) -> None:
    names = [column.name for column in source.columns]
    places = [
        cells.codes == cells.values.index(name)
        for name, cells in zip(names, block.cells, strict=True)
        if isinstance(cells, Words) and name in cells.values
    ]
    if len(places) == len(names) > 1 and (repeats := np.logical_and.reduce(places)).any():
        line = block.lines[repeats.argmax()]
        raise source.place.error("this row repeats the header. Delete it.", line=line)


def _word_for_totals(plan: Plan, block: Block) -> str | None:
    """The word that starts the last row, if it is such as 'Total' and is no category."""
    first = next(filter(_ends_known, block.cells), None)
    if isinstance(first, Words) and _TOTAL.fullmatch(word := first.values[first.codes[-1]]):
        is_known = any(word in (wanted.model_values or ()) for wanted in plan.columns)
        if not is_known and first.codes[-1] not in first.codes[:-1]:
            return str(word)
    return None


def _lacks_class_and_categories(plan: Plan, block: Block) -> bool:
    """Whether the last row has a gap for its class, and only numbers after its first word."""
    known = list(filter(_ends_known, block.cells))
    texts = [cells.values[cells.codes[-1]] for cells in known[1:] if isinstance(cells, Words)]
    class_cells = [block.cells[plan.target.position]] if plan.target else block.cells
    return all(map(looks_numeric, texts)) and not all(map(_ends_known, class_cells))


def _without_last(cells: Cells) -> Cells:
    if not isinstance(cells, Words):
        return cells[:-1]
    codes = cells.codes[:-1]  # A text that only the last row holds is the last to appear.
    return Words(codes, cells.values[: int(codes.max(initial=-1)) + 1])


def _sign_of_totals(source: Source, plan: Plan, block: Block) -> str | None:
    """What marks a last row with no class as something other than a case, if anything does."""
    known = list(filter(_ends_known, block.cells))
    if plan.target and not _ends_known(block.cells[plan.target.position]):
        if len(known) == 1 and isinstance(known[0], Words) and len(block.cells) > 2:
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
        return cells.spread([amount(text, decimal) for text in cells.values])
    return cells if cells.dtype.kind == "f" else np.full(len(cells), np.nan)
