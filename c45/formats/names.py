"""C4.5's own files: columns in a .names file, rows in .data and .test (Quinlan 1993, chapter 9)."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from c45.errors import shown
from c45.formats.declared import Syntax, declared_blocks
from c45.formats.notation import cell, composed
from c45.formats.source import Column, Place, Source
from c45.formats.text import Text
from c45.options.reading import ReadingOptions

# A name, and what ends it. A period does so only before white space, a comment or the line's end.
_NAME = r"(?:[^,:|.\\]|\\.?|\.(?![\s|]|$))*+"
_NAME_AND_END = re.compile(rf"({_NAME})([,:.]|\|.*|$)")
# The last cell of a row may keep its closing period.
_PLAIN_CELL = re.compile(r"(?!\s*\.?$)(?:[^,:|.\\]|\.(?!\s))+")
_ESCAPE = re.compile(r"\\(.)")


class Entry(NamedTuple):
    """`name: value, value.` The list of classes has no name."""

    line: int
    name: str | None
    values: list[str]


class Declarations(NamedTuple):
    """The columns of a .names file, and which of them holds the classes."""

    columns: list[Column]
    target: str


def read_names(text: Text) -> Declarations | None:
    """Read a .names file, or return None if it is prose, as many of UCI's are."""
    if not text.head.strip():
        raise text.place.error("the file is empty. Declare the classes and columns, or delete it.")
    first, *entries = list(_entries(text)) or [Entry(1, None, [])]
    names = [entry.name for entry in entries]
    names_target = len(first.values) == 1 and first.values[0] in names  # As C5.0 allows.
    starts_well = first.name is None and (len(first.values) > 1 or names_target)
    n_faulty = sum(_column(entry) is None for entry in entries)
    if not entries or n_faulty > (len(entries) / 2 if starts_well else 0):
        return None
    if first.name is not None:
        raise text.place.error("the classes must come first, as in 'yes, no.'", line=first.line)
    columns = [_checked_column(text.place, entry) for entry in entries]
    if names_target:
        return Declarations(columns, first.values[0])
    target = "class"
    while target in names:
        target += "_"
    classes = Column(target, "categorical", list(dict.fromkeys(first.values)))
    return Declarations([*columns, classes], target)


def open_data(text: Text, declared: Declarations, options: ReadingOptions) -> Source:
    """Open a .data or .test file."""
    syntax = Syntax("|", _PLAIN_CELL, partial(_row, text.place), _decode)
    blocks = partial(declared_blocks, text, declared.columns, syntax, options.missing)
    return Source(text.place, "C4.5 data", declared.columns, blocks, target=declared.target)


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
        case ["continuous"]:
            return Column(entry.name, "numeric")
        case ["ignore" | "label"]:
            return Column(entry.name, ignored=True)
        case [word] if re.fullmatch(r"discrete \d+", word):
            return Column(entry.name, "categorical", keeps_order=True)
        case [_, _, *_]:
            return Column(entry.name, "categorical", list(dict.fromkeys(entry.values)))
    return None


def _checked_column(place: Place, entry: Entry) -> Column:
    if column := _column(entry):
        return column
    raise place.error(
        f"found {shown(', '.join(entry.values))}. Write a name, a colon and then continuous, "
        "ignore, discrete N, or two or more values with commas between them.",
        line=entry.line,
        column=entry.name,
    )


def _row(place: Place, line: int, text: str) -> tuple[list[str], float]:
    found = _NAME_AND_END.findall(text)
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


def _decode(name: str) -> str | None:
    if "\\" not in name:
        name = name.removesuffix(".")
    return cell(name) and _text(name)


def _text(name: str) -> str:
    return composed(_ESCAPE.sub(r"\1", " ".join(name.split())))
