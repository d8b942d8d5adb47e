"""Standard SQL that finds the cells which a plain comparison would misread."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from c45.export.models import categories_meeting, has_categories
from c45.export.sql.dialects import STANDARD, loose_spellings
from c45.export.sql.query import chained
from c45.schema import Attribute
from c45.tree import Condition


def guards(conditions: Iterable[Condition]) -> Iterator[str]:
    """Arms that give NULL to a row which the conditions cannot judge, one for each kind of cell."""
    columns, named = {}, defaultdict[str, set[Any]](set)
    for condition in conditions:
        columns[condition.attribute] = condition.column
        if has_categories(condition.column):
            named[condition.attribute].update(categories_meeting(condition))
    faults = defaultdict(list)
    for name, column in columns.items():
        if column.kind == "date":
            faults["a date as text in another form or zone"].append(_odd_date(column))
        elif column.holds_text or column.kind == "boolean":
            faults["a category in another spelling"] += _respelled(column, named[name])
        else:
            faults["text or NaN in place of a number"].append(_no_number(column))
    for fault, terms in faults.items():
        if terms:
            yield f"WHEN {chained('OR', terms)} THEN NULL  -- {fault}"


def _no_number(column: Attribute) -> str:
    """Adding 0 changes text in SQLite, where a leading + stops it from being converted back."""
    cell = STANDARD.cell(column)
    return f"+{cell} <> {cell} + 0 OR {cell} + 0e0 = 'NaN'"


def _odd_date(column: Attribute) -> str:
    """Text sorts as its date does only if it is written like the thresholds."""
    cell = STANDARD.cell(column)
    text, zones = f"CAST({cell} AS TEXT)", "'', '+00:00'" if column.utc else "''"
    # As dates, these span the years that every type can hold. As text, nothing is between them.
    is_text = f"{cell} NOT BETWEEN '1678-01-01' AND '02262-01-01'"
    odd_start = f"{text} || ' 00:' NOT LIKE '____-__-__ __:%'"
    odd_end = f"ltrim(substr({text}, 11), ' :.0123456789') NOT IN ({zones})"
    return f"({is_text} AND ({odd_start} OR {odd_end}))"


def _respelled(column: Attribute, named: set[Any]) -> list[str]:
    """A category that no condition names takes the same branches in any spelling."""
    keys = [key for key, code in loose_spellings(column).items() if column.values[code] in named]
    if not keys:
        return []
    lowered = {key.lower() for key in keys}
    exact = tuple(v for v in column.values if v in named or str(v).strip().lower() in lowered)
    cell = STANDARD.cell(column)
    return [
        f"(lower(trim(CAST({cell} AS TEXT))) IN ({', '.join(map(STANDARD.text, keys))})"
        f" AND {cell} NOT IN ({', '.join(STANDARD.categories(column, exact))}))"
    ]
