"""The SVG elements and colours that every picture is made of."""

from collections.abc import Iterable
from html import escape

from c45.tree.picture.layout import LINE
from c45.tree.picture.style import FONT_SIZE, font_name

INK, GREY, RULE, PALE, RED = "#1f2933", "#5f6b7a", "#a9b3bf", "#eceff3", "#b3261e"
_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_MARGIN = 18


def document(parts: Iterable[str], width: float, height: float, name: str, font: str | None) -> str:
    """The parts on a white ground, with a margin. `name` is for those who cannot see it."""
    fonts = _FONTS if font is None else f"'{font_name(font)}', {_FONTS}"
    width, height = round(width + 2 * _MARGIN), round(height + 2 * _MARGIN)
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{-_MARGIN} {-_MARGIN} {width} {height}" font-family="{fonts}" '
        f'font-size="{FONT_SIZE}" fill="{INK}" xml:space="preserve" role="img" '
        f'aria-label="{escape(name)}">'
    )
    ground = rect(-_MARGIN, -_MARGIN, width, height, "#fff", rx=8)  # for dark pages
    return "\n".join([start, ground, *parts, "</svg>\n"])


def text_lines(lines: list[str], x: float, y: float, **style: object) -> list[str]:
    return [
        tag("text", escape(line), x=x, y=y + LINE * row, **style)
        for row, line in enumerate(lines)
        if line
    ]


def rect(x: float, y: float, width: float, height: float, fill: str, **style: object) -> str:
    return tag("rect", x=x, y=y, width=width, height=height, fill=fill, **style)


def tag(name: str, content: str = "", /, **attributes: object) -> str:
    written = "".join(
        f' {key.replace("_", "-")}="{round(value, 2) if isinstance(value, float) else value}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"
