"""Trees as JSON. Those of one file share their schemas and nodes, which are listed once."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45.options import GrowthOptions, Smoothing
from c45.persistence import checks
from c45.persistence.values import (
    as_text,
    read_array,
    read_numbers,
    read_options,
    read_value,
    write_array,
    write_numbers,
    write_optional,
    write_options,
    write_value,
)
from c45.schema import Attribute, Schema
from c45.schema.costs import read_costs
from c45.tree import Floats, Trace, Tree
from c45.tree.nodes import Nodes

_ARRAYS = {
    "n_children": np.int32,
    "distribution": np.float64,
    "label": np.int32,
    "stop": np.uint8,
    "attribute": np.int32,
    "threshold": np.float64,
    "subset_start": np.int64,
    "subset_branches": np.int32,
    "gain": np.float64,
    "split_info": np.float64,
    "n_cuts": np.int32,
}


@dataclass
class TreeWriter:
    """Fills `schemas` and `nodes` with the parts that the trees refer to by position."""

    schemas: list[Any] = field(default_factory=list)
    nodes: list[Any] = field(default_factory=list)
    _positions: dict[object, int] = field(default_factory=dict)

    def tree(self, tree: Tree) -> dict[str, Any]:
        return {
            "nodes": self._nodes(tree),
            "growth": tree.growth and write_options(vars(tree.growth)),
            "class_weight": write_optional(tree.class_weight),
            "cost_matrix": write_optional(tree.cost_matrix),
            "soft": write_optional(tree.soft),
            "smoothing": tree.smoothing and write_options(vars(tree.smoothing)),
            "pruned_by": tree.pruned_by,
            "trace": tree.record and self._trace(tree.record),
            "candidates": tree.choices and _write_table(tree.choices),
        }

    def _trace(self, trace: Trace) -> dict[str, Any]:
        return {
            "source": self._nodes(trace.source),
            "nodes": write_array(trace.nodes),
            "decisions": write_array(trace.decisions),
            "figures": _write_table(trace.figures),
        }

    def _nodes(self, nodes: Nodes) -> int:
        key = tuple(id(getattr(nodes, part.name)) for part in fields(Nodes))
        if key not in self._positions:
            checks.check_size(*nodes.distribution.shape)
            checks.check_nodes(nodes)  # Never replace a file by one that would not load.
            self._positions[key] = len(self.nodes)
            arrays = {name: write_numbers(getattr(nodes, name)) for name in _ARRAYS}
            self.nodes.append({"schema": self.schema(nodes.schema), **arrays})
        return self._positions[key]

    def schema(self, schema: Schema) -> int:
        if schema not in self._positions:
            self._positions[schema] = len(self.schemas)
            self.schemas.append(_write_schema(schema))
        return self._positions[schema]


class TreeReader:
    """Gives only trees that have passed every check."""

    def __init__(self, schemas: Any, nodes: Any) -> None:
        self.schemas = dict(enumerate(map(_read_schema, schemas)))
        self._nodes = dict(enumerate(map(self._read_nodes, nodes)))

    def tree(self, data: Any) -> Tree:
        growth, factors, trace = data["growth"], data["class_weight"], data["trace"]
        nodes, soft, smoothing = self._nodes[data["nodes"]], data.get("soft"), data.get("smoothing")
        choices = (trace or {}).get("candidates", data.get("candidates"))  # Version 1, then 2.
        tree = Tree(
            **nodes.node_fields(),
            growth=None if growth is None else GrowthOptions(**read_options(growth)),
            class_weight=None if factors is None else read_numbers(factors, float),
            cost_matrix=read_cost_matrix(data.get("cost_matrix"), nodes.schema),
            soft=None if soft is None else read_numbers(soft, float).reshape(nodes.n_nodes, 2),
            smoothing=None if smoothing is None else Smoothing(**read_options(smoothing)),
            pruned_by=tuple(data["pruned_by"]),
            record=None if trace is None else self._trace(trace),
            choices=None if choices is None else _read_table(choices),
        )
        checks.check_history(tree)
        return tree

    def _trace(self, data: Any) -> Trace:
        trace = Trace(
            self._nodes[data["source"]],
            read_array(data["nodes"]),
            _read_table(data["figures"]),
            read_array(data["decisions"]),
        )
        checks.check_trace(trace)
        return trace

    def _read_nodes(self, data: Any) -> Nodes:
        schema = self.schemas[data["schema"]]
        size = len(data["n_children"]), len(schema.classes)
        checks.check_size(*size)
        shapes = {"distribution": size, "subset_branches": (len(data["subset_branches"]),)}
        arrays: dict[str, Any] = {
            name: read_numbers(data[name], dtype).reshape(shapes.get(name, size[:1]))
            for name, dtype in _ARRAYS.items()
        }
        nodes = Nodes(schema=schema, **arrays)
        checks.check_nodes(nodes)
        return nodes


def read_cost_matrix(data: Any, schema: Schema) -> Floats | None:
    if data is None:
        return None
    classes = schema.classes.tolist()
    return read_costs(read_numbers(data, float).reshape(len(classes), -1), classes)


def _write_schema(schema: Schema) -> dict[str, Any]:
    return {
        "attributes": [
            {
                "name": a.name,
                "kind": a.kind,
                "values": write_value([*a.values], as_text),
                "utc": a.utc,
                "precision": a.precision,
            }
            for a in schema.attributes
        ],
        "classes": write_array(schema.classes),
        "class_order": write_numbers(schema.class_order),
        "named": schema.named,
        "target": schema.target,
    }


def _read_schema(data: Any) -> Schema:
    schema = Schema(
        tuple(
            Attribute(
                a["name"],
                a["kind"],
                tuple(read_value(a["values"])),
                a["utc"],
                a.get("precision", "double"),  # Version 1 compared all 64 bits.
            )
            for a in data["attributes"]
        ),
        read_array(data["classes"]),
        read_numbers(data["class_order"], np.intp),
        data["named"],
        data["target"],
    )
    checks.check_schema(schema)
    return schema


def _write_table(columns: dict[str, NDArray[Any]]) -> dict[str, Any]:
    return {name: write_array(column) for name, column in columns.items()}


def _read_table(data: Any) -> dict[str, NDArray[Any]]:
    return {name: read_array(column) for name, column in data.items()}
