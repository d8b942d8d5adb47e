"""What was decided in reading a file, and how to overrule it."""

import re
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from c45._util.text import counted
from c45.errors import Option, listing, shown
from c45.formats.columns import ColumnParser
from c45.formats.plan import Plan
from c45.formats.source import Source
from c45.schema.values import UNKNOWN_MARKS

_DAY = re.compile("date|datum|day|fecha|日期", re.I)
_KINDS = {"f": "numeric", "M": "date", "b": "boolean", "O": "categorical"}


def summarise(
    plan: Plan, parsers: list[ColumnParser], X: pd.DataFrame, y: pd.Series, is_weighted: bool
) -> tuple[str | Option, ...]:
    """A line of counts, and then a line for each kind of decision."""
    source = parsers[0].source
    kinds = dict(zip(X, (_KINDS[dtype.kind] for dtype in X.dtypes), strict=True))
    counts = ", ".join(f"{n} {kind}" for kind, n in Counter(kinds.values()).most_common())
    first = f"Read {counted(len(y), 'weighted row' if is_weighted else 'row')} as {source.format}: "
    first += f"{counted(len(kinds), 'column')} ({counts})"
    if n_unknown := int(np.count_nonzero(X.isna())):
        first += f", {counted(n_unknown, 'unknown value')}"
    first += f", target {shown(y.name)}." if plan.target else "."
    guessed = {w.name: kinds[w.name] for w in plan.attributes if w.kind is None}
    lines = [source.notes, _on_kinds(guessed), *(parser.notes for parser in parsers)]
    lines += [_on_serial_dates(X, guessed), _on_marks(parsers), _on_the_rest(source, plan, y)]
    return first, *(part for line in lines if line for part in ("\n", *_trimmed(line)))


def _trimmed(line: list[str | Option]) -> list[str | Option]:
    return [*line[:-1], str(line[-1]).rstrip()]


def _on_kinds(guessed: dict[str, str]) -> list[str | Option]:
    names = defaultdict(list)
    for name, kind in guessed.items():
        names[kind].append(name)
    found = "".join(f"{kind.title()}: {listing(listed)}. " for kind, listed in names.items())
    kinds = Option("categorical", ["NAME"]), ", ", Option("numeric", ["NAME"])
    advice = "To overrule, pass ", *kinds, " or ", Option("target", "NAME"), "."
    return [found, *advice] if names else []


def _on_serial_dates(X: pd.DataFrame, guessed: dict[str, str]) -> list[str | Option]:
    """A spreadsheet counts days from 1900, and shows that count if a cell loses its format."""
    names = [name for name, kind in guessed.items() if kind == "numeric" and _DAY.search(name)]
    names = [name for name in names if 20_000 < X[name].min() <= X[name].max() < 60_000]
    found = f"{listing(names)} may hold a spreadsheet's numbers for days. "
    return [found, "To see dates in the tree, format those cells as dates."] if names else []


def _on_marks(parsers: list[ColumnParser]) -> list[str | Option]:
    met = sum((parser.marks_met for parser in parsers), Counter[str]())
    if not (marks := [mark for mark, _ in met.most_common() if mark not in UNKNOWN_MARKS]):
        return []
    found = f"Read {listing(marks)} as unknown in {counted(sum(met[m] for m in marks), 'cell')}."
    return [found, " To keep one among categories, pass ", Option("keep", marks[:1]), "."]


def _on_the_rest(source: Source, plan: Plan, y: pd.Series) -> list[str | Option]:
    notes: list[str | Option] = [f"Left out {listing(plan.left_out)}. "] if plan.left_out else []
    first = source.columns[0]
    if source.laid_out_by_hand and first.kind == "ignored" and first.name in plan.left_out:
        remedy = Option("categorical", [first.name])
        notes += ["The first labels the rows. To use it, pass ", remedy, ". "]
    if plan.target:
        if len(y) > 1 and len(y.cat.categories) == 1:
            notes.append("There is only one class. Check that this is the target. ")
        known = plan.target.model_values
        if known and (unseen := y.cat.categories[len(known) :].tolist()):
            notes.append(f"The model has no class {listing(unseen)}, so those rows are errors. ")
        if y.hasnans:
            notes.append(f"The class is unknown in {counted(y.isna().sum(), 'row')}. ")
    return notes
