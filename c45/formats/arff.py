"""Weka's ARFF files."""

import math
import re
from functools import partial

from c45.errors import shown
from c45.formats.declared import Syntax, declared_blocks
from c45.formats.source import Column, Place, Source
from c45.formats.text import Text
from c45.schema.attribute import SPACES
from c45.schema.notation import composed, number

# As in Weka, only ASCII's spaces end a value.
_VALUE = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\0- ,{}%'"][^\0- ,{}%]*"""
# Commas and spaces both separate, but two commas in a row leave a token that marks the gap.
_TOKEN = re.compile(_VALUE + r"""|[{}]|%.*|['"].*|,(?=[\0- ]*,)""")
_WHOLE_VALUE = re.compile(_VALUE)
_START = re.compile(r"(?:\s|%.*)*+@(?:relation|attribute)\s", re.I)
_ESCAPE = re.compile(r"\\(u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}

_JAVA_DATE_PART = re.compile(r"'[^']*'|([a-zA-Z])\1*|%")
# Java reads "yy" by today's date, "S" as thousandths and "z" by its own list, so they are refused.
_DATE_CODES = {
    **{"yyyy": "%Y", "MMMM": "%B", "MMM": "%b", "EEEE": "%A", "EEE": "%a", "SSS": "%f", "%": "%%"},
    **{"MM": "%m", "dd": "%d", "DDD": "%j", "HH": "%H", "hh": "%I", "mm": "%M", "ss": "%S"},
    **{"M": "%m", "d": "%d", "D": "%j", "E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S"},
    **{"a": "%p", "aa": "%p", "aaa": "%p", "Z": "%z", "X": "%z", "XX": "%z", "XXX": "%z"},
}


def is_arff(text: Text) -> bool:
    """Whether the text starts as an ARFF file does."""
    return bool(_START.match(text.head))


def open_arff(text: Text) -> Source:
    """Read the declarations, up to @data."""
    columns = _columns(text)
    # A sparse row leaves out zeros, and a category's zero is the first one declared.
    zeros = [
        "'{}'".format(re.sub(r"['\\]", r"\\\g<0>", column.values[0]))
        if column.values
        else {"numeric": "0", "date": "1970-01-01"}.get(column.kind or "", "?")
        for column in columns
    ]
    syntax = Syntax("%", _WHOLE_VALUE, partial(_row, text.place, zeros))
    blocks = declared_blocks(text, columns, syntax)
    return Source(text.place, "ARFF", columns, blocks, decode=_decode)


def _columns(text: Text) -> list[Column]:
    columns: list[Column] = []
    lines = ((n, found) for n, line in text.lines() if (found := _tokens(text.place, n, line)))
    for line, tokens in lines:
        keyword = tokens[0].lower()
        if keyword == "@data" and columns and len(tokens) == 1:
            return columns
        if keyword == "@attribute" and len(tokens) > 2:
            while tokens[2] == "{" and "}" not in tokens and (more := next(lines, None)):
                tokens += more[1]
            columns.append(_column(text.place, line, _text(tokens[1]), tokens[2:]))
        elif keyword != "@relation":
            raise text.place.error(
                f"found {shown(' '.join(tokens))}. Above the rows, write '@attribute NAME TYPE' "
                "for each column and then '@data', or start a comment with %.",
                line=line,
            )
    raise text.place.error("found no @data line. Write one between the attributes and the rows.")


def _column(place: Place, line: int, name: str, tokens: list[str]) -> Column:
    match [tokens[0].lower(), *tokens[1:]]:
        case ["{", *values, "}"] if "{" not in values and "}" not in values:
            return Column(name, "categorical", list(dict.fromkeys(map(_text, values))))
        case ["numeric" | "real" | "integer", *limits] if not limits or limits[0][0] in "[(":
            return Column(name, "numeric")
        case ["string"]:
            return Column(name, "categorical")
        case ["date", *words]:
            pattern = " ".join(map(_text, words))
            try:
                return Column(name, "date", date_format=_JAVA_DATE_PART.sub(_code, pattern) or None)
            except KeyError as part:
                fault = (
                    f"cannot read {part} in the date pattern {shown(pattern)}. "
                    "Write the dates as 'yyyy-MM-dd HH:mm:ss'."
                )
        case ["relational", *_]:
            fault = "a relational attribute holds a table in each cell. Flatten it into columns."
        case _:
            fault = (
                f"{shown(' '.join(tokens))} is not a type. Write numeric, string, date or a list "
                "such as {a, b}, and put a name with spaces in quotes."
            )
    raise place.error(fault, line=line, column=name)


def _code(part: re.Match[str]) -> str:
    """One part of a Java date pattern, as `strptime` writes it."""
    if part[0].startswith("'"):
        return part[0][1:-1].replace("%", "%%") or "'"
    return _DATE_CODES[part[0]]


def _tokens(place: Place, line: int, text: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(text)
    if tokens and tokens[-1][0] == "%":
        tokens.pop()
    if tokens and tokens[-1][0] in "'\"" and not _WHOLE_VALUE.fullmatch(tokens[-1]):
        raise place.error(f"the quote in {shown(tokens[-1])} is open. Close it.", line=line)
    if "," in tokens:
        raise place.error("a value is empty. Write ? for an unknown one.", line=line)
    return tokens


def _row(place: Place, zeros: list[str], line: int, text: str) -> tuple[list[str], float]:
    tokens, weight = _tokens(place, line, text), 1.0
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        given = number(tokens[-2])
        if given is None or not 0 <= given < math.inf:
            raise place.error(f"{shown(tokens[-2])} is no weight. Give 0 or more.", line=line)
        tokens, weight = tokens[:-3], given
    is_sparse = tokens[:1] == ["{"] and tokens[-1] == "}"
    if is_sparse:
        tokens = tokens[1:-1]
    if "{" in tokens or "}" in tokens:
        raise place.error("a brace is out of place. Put a value with one in quotes.", line=line)
    if not is_sparse:
        return tokens, weight

    given_cells = {
        int(index): value
        for index, value in zip(tokens[::2], tokens[1::2], strict=False)
        if index.isdecimal() and len(index) < 10 and int(index) < len(zeros)
    }
    if 2 * len(given_cells) != len(tokens):
        raise place.error(
            f"a sparse row needs pairs of a column (0 to {len(zeros) - 1}, each once) and a value.",
            line=line,
        )
    cells = zeros.copy()
    for position, value in given_cells.items():
        cells[position] = value
    return cells, weight


def _decode(token: str) -> str | None:
    token = token.strip(SPACES)
    return None if token == "?" else token and _text(token)


def _text(token: str) -> str:
    if token[0] in "'\"":
        token = _ESCAPE.sub(_unescaped, token[1:-1])
    return composed(token)


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)
