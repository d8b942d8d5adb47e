"""Rows that people leave in a table although they are not data: totals, notes, second headers."""

import re

import pyarrow.compute as pc

from c45.errors import shown, warn
from c45.formats.plan import Plan
from c45.formats.source import Block, Source, tidy
from c45.schema.notation import looks_numeric

_TOTAL = re.compile(
    r"(grand |sub-?)?totals?:?|(sum|summe|gesamt|totaal|totale|somme|suma|average|mean):?"
    r"|итого|всего|[合总總小][计計]|합계",
    re.I,
)


def refuse_repeated_header(source: Source, block: Block) -> None:
    repeats = True
    for column, cells in zip(source.columns, block.cells, strict=True):
        if column.kind != "ignored":
            repeats = pc.and_(repeats, pc.equal(cells, column.name))
            if not repeats.true_count:
                return
    if len(source.columns) > 1:
        line = block.lines[pc.index(repeats, True).as_py()]
        raise source.place.error("this row repeats the header. Delete it.", line=line)


def without_footer(source: Source, plan: Plan, block: Block) -> Block:
    """Drop last rows that are plainly totals or notes. Stop at totals that could be a case."""
    while block.lines:
        row = [tidy(cells[-1].as_py()) for cells in block.cells]
        known = [i for i, text in enumerate(row) if text not in source.marks]
        word, line = row[known[0]] if known else "", block.lines[-1]
        is_category = any(word in (wanted.model_values or ()) for wanted in plan.columns)
        if not known or is_category or word in block.cells[known[0]][:-1].unique().to_pylist():
            break
        has_class = plan.target.position in known if plan.target else len(known) == len(row)
        is_total = _TOTAL.fullmatch(word)
        if is_total and (has_class or not all(looks_numeric(row[i]) for i in known[1:])):
            raise source.place.error(
                f"this looks like totals, since it starts with {shown(word)}. "
                "Delete it, or if it is data, move it up.",
                line=line,
            )
        is_note = plan.target and known == [0] and len(row) > 2 and not looks_numeric(word)
        if has_class or not (is_total or is_note):
            break
        what = "totals" if is_total else "note"
        warn(f"{source.place.name}: skipped the {what} in {source.place.unit} {line}.")
        block = Block(block.lines[:-1], [cells[:-1] for cells in block.cells])
    return block
