"""A tree as an ONNX model: its inputs and outputs, around the graph of `walk.py`."""

from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from c45.errors import InputError
from c45.export.models import has_categories, plain_classes, predictor, spellings
from c45.export.onnx.walk import graph_text, tables_of
from c45.schema import Attribute
from c45.schema.values import EXACT_INTEGERS
from c45.tree import Tree

if TYPE_CHECKING:
    from onnx import ModelProto

_MAX_BYTES = 2**31 - 2**24  # Of tables. A protocol buffer ends at 2 GiB.


def to_onnx(model: Any) -> "ModelProto":
    """Write a tree as an ONNX model. This needs the `onnx` extra.

    Parameters
    ----------
    model : Tree or fitted tree estimator

    Returns
    -------
    onnx.ModelProto
        It has an input for each column, and the outputs `prediction` and `probabilities`.

    Raises
    ------
    InputError
        If ONNX cannot express a name or a category, or the model would exceed 2 GiB.
    """
    try:
        from onnx import helper, numpy_helper, parser
    except ImportError:
        raise InputError("ONNX export needs the onnx package: pip install 'c45[onnx]'") from None

    tree = _tree_of(model)
    columns, classes = tree.schema.attributes, np.array(plain_classes(tree.schema))
    _check(columns)
    # The user's names must never meet ours, so ours start with a mark that none of theirs has.
    mark = "_" * (1 + max(len(c.name) - len(c.name.lstrip("_")) for c in columns))
    walk = parser.parse_graph(graph_text(tree))
    _prefix(walk, mark)

    def declared(name: str, dtype: Any, *shape: int) -> Any:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        return helper.make_tensor_value_info(name, kind, ["rows", *shape])

    def encoder(column: Attribute, output: str) -> Any:
        codes = spellings(column) if column.holds_text else column.codes
        mapping = {
            "keys_tensor": np.array(list(codes), _dtype(column)),
            "values_tensor": np.array(list(codes.values()), float),
            "default_tensor": np.array([np.nan]),
        }
        node = helper.make_node("LabelEncoder", [column.name], [output], domain="ai.onnx.ml")
        for name, array in mapping.items():
            node.attribute.append(helper.make_attribute(name, numpy_helper.from_array(array)))
        return node

    # Only these are read, so that the model names no category of any other column.
    tested = [column for column in columns if column.name in tree.tested_columns]
    encoded = [f"{mark}x{i}" if c.values else c.name for i, c in enumerate(tested)]
    nodes = [
        *(encoder(c, output) for c, output in zip(tested, encoded, strict=True) if c.values),
        helper.make_node("Shape", [columns[0].name], [f"{mark}n_rows"]),
        helper.make_node("Concat", encoded, [f"{mark}cells"], axis=0)
        if tested
        else helper.make_node("Expand", [f"{mark}tolerance", f"{mark}n_rows"], [f"{mark}cells"]),
        *walk.node,
        helper.make_node("Gather", [f"{mark}classes", f"{mark}winner"], ["prediction"]),
        helper.make_node("Identity", [f"{mark}chances"], ["probabilities"]),
    ]
    classes = classes.astype(object) if classes.dtype.kind == "U" else classes
    tables = tables_of(tree) | {"classes": classes}
    if sum(table.nbytes for table in tables.values()) > _MAX_BYTES:
        raise InputError("The tree exceeds the 2 GiB of an ONNX model. Prune it further.")
    graph = helper.make_graph(
        nodes,
        "c45",
        [declared(column.name, _dtype(column)) for column in columns],
        [declared("prediction", classes.dtype), declared("probabilities", float, len(classes))],
        [numpy_helper.from_array(table, mark + name) for name, table in tables.items()],
    )
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid("ai.onnx.ml", 4)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=9, producer_name="c45")


def onnx_inputs(model: Any, X: Any) -> dict[str, NDArray[Any]]:
    """Turn a table into the inputs of `to_onnx(model)`.

    Parameters
    ----------
    model : Tree or fitted tree estimator
    X : table
        Rows with the training columns.

    Returns
    -------
    dict
        By column name, an array of strings or doubles.
    """
    tree = _tree_of(model)
    inputs = {}
    for column, cells in zip(tree.schema.attributes, tree._encode(X), strict=True):
        if has_categories(column):
            marks = ("?" * length for length in count())
            unseen = (mark for mark in marks if column.code_of(mark) < 0)
            unknown = next(unseen) if column.holds_text else np.nan
            values: NDArray[Any] = np.array([*column.values, unknown], _dtype(column))
            cells = values[np.nan_to_num(cells, nan=-1).astype(int)]
        inputs[column.name] = np.ascontiguousarray(cells)
    return inputs


def _tree_of(model: Any) -> Tree:
    if not isinstance(tree := predictor(model), Tree):
        raise InputError("Only trees export to ONNX. Export a rule set to SQL or Python.")
    return tree


def _dtype(column: Attribute) -> type:
    return object if column.holds_text else float


def _check(columns: tuple[Attribute, ...]) -> None:
    if not columns:
        raise InputError("ONNX needs an input, but this tree has no columns. Export it to Python.")
    for column in columns:
        if column.name in ("", "prediction", "probabilities"):
            raise InputError(f"An ONNX input cannot be called {column.name!r}. Rename the column.")
        if any(isinstance(value, int) and abs(value) > EXACT_INTEGERS for value in column.values):
            raise InputError(
                f"Column {column.name!r} has categories beyond 2**53, which ONNX would read "
                "as doubles. Convert them to text and refit."
            )


def _prefix(graph: Any, mark: str) -> None:
    """Put a mark before every name in a graph and in the graphs inside it."""
    graphs = [graph]
    for inner in graphs:
        for value in (*inner.input, *inner.output):
            value.name = mark + value.name
        for node in inner.node:
            node.input[:] = [name and mark + name for name in node.input]
            node.output[:] = [mark + name for name in node.output]
            graphs += [attribute.g for attribute in node.attribute if attribute.HasField("g")]
