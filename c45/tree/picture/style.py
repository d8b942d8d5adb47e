"""A colour for every class, and text that fits without knowing the viewer's fonts."""

import re
import textwrap
from colorsys import hls_to_rgb
from itertools import count

from c45._util.text import printable, width
from c45.errors import refuse
from c45.tree.text import format_cases

# Okabe and Ito's colours, which colour-blind readers can tell apart. Their black is softened.
_SAFE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#4d4d4d")
_GOLDEN_TURN = 0.381966  # Each hue lands in one of the widest gaps so far.
_LIGHTNESSES = (0.32, 0.78, 0.55)

FONT_SIZE = 12
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
# In ems, enough for the common sans-serif fonts.
_WIDTHS = (
    dict.fromkeys("abcdeghknopqsuvxyz0123456789", 0.62)
    | dict.fromkeys("fijlrtI .,:;'!|/()[]{}-", 0.4)
    | dict.fromkeys("mwMW@%…→ЖШЩЮМФЫжшщюфы", 1.05)
)


def class_colours(n_classes: int) -> list[str]:
    """No two are equal, and a class's colour depends only on its position."""
    colours, steps = dict.fromkeys(_SAFE[:n_classes]), count()
    while len(colours) < n_classes:
        step = next(steps)
        hue, saturation = (0.75 + step * _GOLDEN_TURN) % 1, 0.7 - (step * 0.0113) % 0.5
        rgb = hls_to_rgb(hue, _LIGHTNESSES[step % 3], saturation)
        colours["#" + bytes(round(255 * part) for part in rgb).hex()] = None
    return list(colours)


def font_name(font: object) -> str:
    """A font's name, which is then safe between quotes in any format."""
    if not isinstance(font, str) or not re.fullmatch(r"\w[\w .+-]*", font):
        refuse("font", font, "the name of one font, such as 'Noto Sans CJK SC'")
    return font


def tint(colour: str) -> str:
    """The colour made pale enough to write on."""
    return "#" + bytes(255 - (255 - part) // 6 for part in bytes.fromhex(colour[1:])).hex()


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
