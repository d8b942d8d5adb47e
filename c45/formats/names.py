"""C4.5's own files: columns in a .names file, rows in .data and .test (Quinlan 1993, chapter 9)."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from c45.errors import shown, warn
from c45.formats.declared import Syntax, declared_blocks
from c45.formats.source import Column, Place, Source
from c45.formats.text import Text
from c45.schema.notation import composed

# A name, and what ends it. A period does so only before white space, a comment or the line's end.
_NAME = r"(?:[^,:|.\\]|\\.?|\.(?![\s|]|$))*+"
_NAME_AND_END = re.compile(rf"({_NAME})([,:.]|\|.*|$)")
# The last cell of a row may keep its closing period.
_PLAIN_CELL = re.compile(r"(?!\.?$)(?:[^,:|.\\]|\.(?!\s))+")
_ESCAPE, _COLON_IN_A_TIME = re.compile(r"\\(.)"), re.compile(r"(?<=\d):(?=\d\d)")
# All but the first two are C5.0's.
_KINDS = {"continuous": "numeric", "ignore": "ignored", "label": "ignored", "time": "numeric"}
_KINDS |= {"date": "date", "timestamp": "date"}
_ORDERED, _CASE_WEIGHT = "[ordered]", "case weight"

Declarations = tuple[list[Column], str]  # The columns, and the one that holds the classes.


class Entry(NamedTuple):
    """`name: value, value.` The list of classes has no name."""

    line: int
    name: str | None
    values: list[str]


def read_names(text: Text) -> Declarations | None:
    """Read a .names file, or return None if it is prose, as many of UCI's are."""
    if not text.head.strip():
        raise text.place.error("the file is empty. Declare the classes and columns, or delete it.")
    everything = list(_entries(text)) or [Entry(1, None, [])]
    typed = [i for i, e in enumerate(everything) if e.name and e.values[:1] == ["continuous"]]
    # Prose may stand above the declarations. The classes are then the last entry with no name.
    unnamed = [
        i for i, entry in enumerate(everything[: min(typed, default=None)]) if not entry.name
    ]
    for start in (max(unnamed, default=0), 0):
        first, *entries = everything[start:]
        names_target = len(first.values) == 1 and first.values[0] in (e.name for e in entries)
        starts_well = first.name is None and (len(first.values) > 1 or names_target)
        n_faulty = sum(_column(entry) is None for entry in entries)
        may_be_faulty = len(entries) / 2 if starts_well and not start else 0
        if entries and n_faulty <= may_be_faulty and (starts_well or not start):
            return _declarations(text.place, first, entries, names_target)
    if typed:
        found = "this declares a column, but the file is not a list of classes and then of columns"
        remedy = "The rows are read as CSV. To use the declarations, delete all other text."
        warn(str(text.place.error(f"{found}. {remedy}", line=everything[typed[0]].line)))
    return None


def _declarations(
    place: Place, first: Entry, entries: list[Entry], names_target: bool
) -> Declarations:
    if first.name is not None:
        raise place.error("the classes must come first, as in 'yes, no.'", line=first.line)
    columns = [_checked_column(place, entry) for entry in entries]
    if names_target:  # As C5.0 allows.
        return columns, first.values[0]
    target = "class"
    while target in (column.name for column in columns):
        target += "_"
    classes = Column(target, "categorical", list(dict.fromkeys(first.values)))
    return [*columns, classes], target


def open_data(text: Text, declared: Declarations) -> Source:
    """Open a .data or .test file."""
    columns, target = declared
    blocks = declared_blocks(text, columns, Syntax("|", _PLAIN_CELL, partial(_row, text.place)))
    source = Source(text.place, "C4.5 data", columns, blocks, ["?"], _decode, target)
    source.case_weight = _CASE_WEIGHT if Column(_CASE_WEIGHT, "numeric") in columns else None
    return source


def _entries(text: Text) -> Iterator[Entry]:
    entry = None
    for line, content in text.lines():
        for name, end in _NAME_AND_END.findall(content):
            if not name.strip():
                continue
            if end == ":":
                if entry:
                    yield entry
                entry = Entry(line, _text(name), [])
                continue
            entry = entry or Entry(line, None, [])
            entry.values.append(_text(name))
            if end != ",":
                yield entry
                entry = None
    if entry:
        yield entry


def _column(entry: Entry) -> Column | None:
    if entry.name is None:
        return None
    match [value.lower() for value in entry.values]:
        case [word] if word in _KINDS:
            return Column(entry.name, _KINDS[word])
        case [first, _, *_] if first.startswith(_ORDERED):
            values = [entry.values[0][len(_ORDERED) :].strip(), *entry.values[1:]]
            return Column(entry.name, "ordered", list(dict.fromkeys(values)))
        case [word] if re.fullmatch(r"discrete \d+", word):
            return Column(entry.name, "categorical", keeps_order=True)
        case [_, _, *_]:
            return Column(entry.name, "categorical", list(dict.fromkeys(entry.values)))
    return None


def _checked_column(place: Place, entry: Entry) -> Column:
    if column := _column(entry):
        return column
    if (
        entry.name
        and entry.values
        and not get_close_matches(entry.values[0], [*_KINDS, "discrete"])
    ):
        return Column(entry.name, "categorical", entry.values)  # R writes a constant column so.
    raise place.error(
        f"found {shown(', '.join(entry.values))}. Write a name, a colon and then continuous, "
        "ignore, discrete N, or two or more values with commas between them.",
        line=entry.line,
        column=entry.name,
    )


def _row(place: Place, line: int, text: str) -> tuple[list[str], float]:
    found = _NAME_AND_END.findall(_COLON_IN_A_TIME.sub(r"\\:", text))
    last = next(i for i, (_, end) in enumerate(found) if end != ",")
    if any(name.strip() for name, _ in found[last + 1 :]):
        raise place.error(
            f"the row goes on after {shown(''.join(found[last]).strip())}. Put commas between "
            "values, and a backslash before a colon or a period that is part of one.",
            line=line,
        )
    cells = [name.strip() for name, _ in found[: last + 1]]
    if "" in cells:
        raise place.error("a value is empty. Write ? for an unknown one.", line=line)
    return cells, 1.0


def _decode(name: str) -> str:
    if "\\" not in name:
        name = name.strip().removesuffix(".")
    return _text(name)


def _text(name: str) -> str:
    return composed(_ESCAPE.sub(r"\1", " ".join(name.split())))
