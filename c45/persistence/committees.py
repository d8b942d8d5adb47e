"""Boosted trees as JSON."""

from typing import Any

import numpy as np

from c45.boosting import Committee
from c45.persistence.checks import require
from c45.persistence.trees import TreeReader, TreeWriter, read_cost_matrix
from c45.persistence.values import read_numbers, write_numbers, write_optional


def write_committee(committee: Committee, writer: TreeWriter) -> dict[str, Any]:
    return {
        "trees": [writer.tree(tree) for tree in committee.trees],
        "sharpness": committee.sharpness,
        "training_errors": write_numbers(committee.training_errors),
        "cost_matrix": write_optional(committee.cost_matrix),
    }


def read_committee(data: Any, reader: TreeReader) -> Committee:
    # Were nodes shared, a short file could ask for any amount of work and memory.
    positions = [tree["nodes"] for tree in data["trees"]]
    require(0 < len(positions) == len(set(positions)), "list of trees")
    trees = tuple(map(reader.tree, data["trees"]))
    schema = trees[0].schema
    require([tree.schema is schema for tree in trees], "schema of a tree")
    [sharpness] = read_numbers([data["sharpness"]], float).tolist()
    require(sharpness > 0 and np.isfinite(sharpness * len(trees)), "sharpness")
    errors = read_numbers(data["training_errors"], float)
    require(len(errors) == len(trees) and np.all((errors >= 0) & (errors <= 1)), "training errors")
    costs = read_cost_matrix(data["cost_matrix"], schema)
    return Committee(schema, trees, sharpness, errors, costs)
