"""Trees and committees as JSON. In one file they share schemas and nodes, each listed once."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45.boosting import Committee
from c45.options.growth import GrowthOptions
from c45.persistence import checks
from c45.persistence.values import (
    Unsaved,
    UnsavedCriterion,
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
from c45.tree import ClassCounts, Floats, History, Shape, Tests, Trace, Tree
from c45.tree.tests import NODE_TYPES
from c45.tree.typed import Typed, require_class_counts

_MOST_VOTES = 1e100  # Their sums and products must not overflow.
_ARRAYS = {
    "n_children": np.int32,
    "distribution": np.float64,
    "label": np.int32,
    **NODE_TYPES,
    "had_unknowns": np.uint8,
    "subset_branches": np.int32,
}


@dataclass
class TreeWriter:
    """Fills `schemas` and `nodes` with the parts that the trees refer to by position."""

    schemas: list[Any] = field(default_factory=list)
    nodes: list[Any] = field(default_factory=list)
    _positions: dict[object, int] = field(default_factory=dict)

    def tree(self, tree: Tree) -> dict[str, Any]:
        history, method = tree.history, tree.smoothing.smoothing
        smoothing = {"method": method, "weight": tree.smoothing.smoothing_weight}
        return {
            "nodes": self._nodes(tree),
            "growth": history.growth and write_options(vars(history.growth)),
            "windowed": history.windowed,
            "class_weight": write_optional(history.class_weight),
            "design_effect": history.design_effect,
            "cost_matrix": write_optional(tree.cost_matrix),
            "soft": write_optional(tree.tests.soft),
            "smoothing": method and write_options(smoothing),
            "pruned_by": history.pruned_by,
            "trace": history.trace and self._trace(history.trace),
            "candidates": history.candidates and _write_table(history.candidates),
        }

    def committee(self, committee: Committee) -> dict[str, Any]:
        return {
            "trees": list(map(self.tree, committee.trees)),
            "votes": list(map(write_numbers, committee.votes)),
            "sharpness": committee.sharpness,
            "training_errors": write_numbers(committee.training_errors),
            "cost_matrix": write_optional(committee.cost_matrix),
        }

    def _trace(self, trace: Trace) -> dict[str, Any]:
        return {
            "source": self._nodes(trace.source),
            "nodes": write_array(trace.nodes),
            "decisions": write_array(trace.decisions),
            "figures": _write_table(trace.figures),
        }

    def _nodes(self, tree: Tree) -> int:
        own: dict[str, Any] = {
            "n_children": tree.shape.n_children,
            "distribution": tree.distribution,
            "label": tree.label,
        }
        arrays = {name: (vars(tree.tests) | own)[name] for name in _ARRAYS}
        key = (*map(id, arrays.values()), tree.node_names, id(tree.typed.holdout))
        if key not in self._positions:
            require_class_counts(tree, "A model file")
            checks.check_size(*tree.distribution.shape)
            checks.check_nodes(tree)  # Never replace a file by one that would not load.
            self._positions[key] = len(self.nodes)
            numbers = {
                name: write_numbers(arrays[name].astype(kind)) for name, kind in _ARRAYS.items()
            }
            typed = {"names": tree.node_names, "holdout": write_optional(tree.typed.holdout)}
            typed = {name: value for name, value in typed.items() if value}
            self.nodes.append({"schema": self.schema(tree.schema), **numbers, **typed})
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
        bare, soft = self._nodes[data["nodes"]], data.get("soft")
        soft = None if soft is None else read_numbers(soft, float).reshape(bare.n_nodes, 2)
        tree = replace(
            bare,
            tests=replace(bare.tests, soft=soft),
            cost_matrix=_read_costs(data.get("cost_matrix"), bare.schema),
            history=self._history(data),
        )
        checks.check_history(tree)
        if "design_effect" not in data and _has_weighted_totals(tree):  # Version 1 did not say.
            tree = replace(tree, history=replace(tree.history, design_effect=1.0))
        return tree.smoothed(**read_options(data.get("smoothing") or {"method": None}))

    def committee(self, data: Any) -> Committee:
        # Were nodes shared, a short file could ask for any amount of work and memory.
        positions = [tree["nodes"] for tree in data["trees"]]
        checks.require(0 < len(positions) == len(set(positions)), "list of trees")
        trees = tuple(map(self.tree, data["trees"]))
        schema = trees[0].schema
        checks.require([tree.schema is schema for tree in trees], "schema of a tree")
        [sharpness] = read_numbers([data["sharpness"]], float).tolist()
        votes = tuple(tree.probabilities for tree in trees)  # So it was in version 1.
        if "votes" in data:
            pairs = zip(data["votes"], trees, strict=True)
            votes = tuple(read_numbers(v, float).reshape(t.distribution.shape) for v, t in pairs)
        most_votes = sum(float(np.abs(by_node).max()) for by_node in votes)
        checks.require(most_votes < _MOST_VOTES, "votes")
        checks.require(0 < sharpness < _MOST_VOTES, "sharpness")
        errors = read_numbers(data["training_errors"], float)
        checks.require(
            len(errors) == len(trees) and np.all((errors >= 0) & (errors <= 1)), "training errors"
        )
        costs = _read_costs(data["cost_matrix"], schema)
        return Committee(schema, trees, votes, sharpness, errors, costs)

    def _history(self, data: Any) -> History:
        factors, trace = data["class_weight"], data["trace"]
        # In version 1, `growth` has further options, and the candidates are inside the trace.
        given = read_options(data["growth"] or {})
        growth = {name: given[name] for name in given.keys() & GrowthOptions.declarations()}
        if isinstance(criterion := growth.get("criterion"), Unsaved):
            growth["criterion"] = UnsavedCriterion(criterion.type_name)
        candidates = data.get("candidates", trace and trace.get("candidates"))
        return History(
            None if data["growth"] is None else GrowthOptions(**growth),
            bool(data.get("windowed", given.get("window_trials"))),
            None if factors is None else read_numbers(factors, float),
            data.get("design_effect"),
            tuple(data["pruned_by"]),
            None if trace is None else self._trace(trace),
            None if candidates is None else _read_table(candidates),
        )

    def _trace(self, data: Any) -> Trace:
        trace = Trace(
            self._nodes[data["source"]],
            read_array(data["nodes"]),
            _read_table(data["figures"]),
            read_array(data["decisions"]),
        )
        checks.check_trace(trace)
        return trace

    def _read_nodes(self, data: Any) -> Tree:
        schema = self.schemas[data["schema"]]
        size = len(data["n_children"]), len(schema.classes)
        checks.check_size(*size)
        # In version 1, every test divided a row whose value was unknown.
        data = {"unknown_branch": [-1] * size[0], "had_unknowns": [0] * size[0]} | data
        shapes = {"distribution": size, "subset_branches": (len(data["subset_branches"]),)}
        arrays: dict[str, Any] = {
            name: read_numbers(data[name], dtype).reshape(shapes.get(name, size[:1]))
            for name, dtype in _ARRAYS.items()
        }
        arrays["had_unknowns"] = arrays["had_unknowns"] > 0
        shape, distribution, label = map(arrays.pop, ("n_children", "distribution", "label"))
        tree = Tree(schema, Shape(shape), Tests(**arrays), ClassCounts.of(distribution), label)
        tree = replace(tree, typed=_read_typed(data, *size))
        checks.check_nodes(tree)
        return tree


def _has_weighted_totals(tree: Tree) -> bool:
    factors = 1 if tree.history.class_weight is None else tree.history.class_weight
    totals = tree.distribution[0] / np.where(factors, factors, 1)
    return not np.allclose(totals, totals.round(), rtol=0, atol=1e-6)


def _read_typed(data: Any, n_nodes: int, n_classes: int) -> Typed:
    names, holdout = data.get("names"), data.get("holdout")
    if names is not None:
        checks.require(isinstance(names, list) and len(names) == n_nodes, "names of nodes")
        checks.require([isinstance(name, str) for name in names], "names of nodes")
    if holdout is not None:
        holdout = read_numbers(holdout, float).reshape(n_nodes, n_classes + 1)
        checks.require(np.isnan(holdout) | checks.within(holdout, np.inf), "hold-out count")
    return Typed(names and tuple(names), holdout)


def _read_costs(data: Any, schema: Schema) -> Floats | None:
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
                "notation": a.notation,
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
                a.get("notation"),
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
