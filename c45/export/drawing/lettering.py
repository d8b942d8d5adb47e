"""Fitting text into a drawing without knowing the viewer's fonts."""

import re
import textwrap

from c45.export.alignment import width
from c45.export.text import format_cases
from c45.printing import printable

FONT_SIZE = 12
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
# In ems, enough for the common sans-serif fonts.
_WIDTHS = (
    dict.fromkeys("abcdeghknopqsuvxyz0123456789", 0.62)
    | dict.fromkeys("fijlrtI .,:;'!|/()[]{}-", 0.4)
    | dict.fromkeys("mwMW@%…→ЖШЩЮМФЫжшщюфы", 1.05)
)


def legible(value: object) -> str:
    """The value as text, with escapes for the characters that no document can show."""
    return _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], printable(str(value)))


def text_width(text: str) -> float:
    """In pixels, on the wide side."""
    return FONT_SIZE * sum(_WIDTHS.get(c) or (0, 0.78, 1.05)[width(c)] for c in text)


def wrap(text: str, max_lines: int | None = 4, cells: int = 32) -> list[str]:
    """Lines of about so many cells, of which a Chinese character fills two."""
    if width(text) <= cells:
        return [text]
    length, items = cells * len(text) // width(text), text.split(", ")
    if max(map(len, items)) < length:  # A list breaks between its items.
        text = ", ".join(item.replace(" ", "\0") for item in items)
    lines = [line.replace("\0", " ") for line in textwrap.wrap(text, length)] or [""]
    shown = lines[:max_lines]
    return shown if shown == lines else [*shown[:-1], f"{shown[-1]} …"]


def figure(value: object) -> str:
    if not isinstance(value, float):
        return legible(value)
    return f"{value:.2f}".removesuffix(".00") if 1 <= abs(value) < 1e12 else f"{value:.3g}"


def tally(cases: float, errors: float) -> str:
    return "/".join(part.removesuffix(".0") for part in format_cases(cases, errors).split("/"))
