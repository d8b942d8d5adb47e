from .drawings import to_dot as to_dot
from .drawings import to_svg as to_svg
from .drawings import to_text as to_text
from .onnx import onnx_inputs as onnx_inputs
from .onnx import to_onnx as to_onnx
from .page import to_html as to_html
from .python import to_python as to_python
from .sql import to_sql as to_sql
