"""Trees as text and as pictures."""

from c45.export.drawing.dot import to_dot
from c45.export.drawing.page import to_html
from c45.export.drawing.svg import to_svg
from c45.export.text import to_text

__all__ = ["to_dot", "to_html", "to_svg", "to_text"]
