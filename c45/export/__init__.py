"""Trees as text and as pictures, and models as SQL, Python and ONNX."""

from typing import TYPE_CHECKING

from c45.lazy import loader

if TYPE_CHECKING:
    from c45.export.drawing.dot import to_dot
    from c45.export.drawing.page import to_html
    from c45.export.drawing.svg import to_svg
    from c45.export.onnx import onnx_inputs, to_onnx
    from c45.export.python import to_python
    from c45.export.sql import to_sql
    from c45.export.text import to_text

__all__ = [
    "onnx_inputs",
    "to_dot",
    "to_html",
    "to_onnx",
    "to_python",
    "to_sql",
    "to_svg",
    "to_text",
]

_HOMES = {
    "onnx_inputs": "onnx",
    "to_dot": "drawing.dot",
    "to_html": "drawing.page",
    "to_onnx": "onnx",
    "to_python": "python",
    "to_sql": "sql",
    "to_svg": "drawing.svg",
    "to_text": "text",
}
__getattr__ = loader(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
