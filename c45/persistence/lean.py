"""What a model file holds by default: only what predicts and explains."""

from dataclasses import replace

import numpy as np

from c45._core import TestKind
from c45.boosting import Committee
from c45.rules import RuleSet
from c45.schema import Schema
from c45.tree import Predictor, Tree


def lean(model: Predictor) -> Predictor:
    """The same predictions, without the record of learning and without private categories."""
    schema = _without_private_categories(model)
    if isinstance(model, Committee):
        trees = tuple(_lean_tree(tree, schema) for tree in model.trees)
        return replace(model, schema=schema, trees=trees)
    if isinstance(model, RuleSet):
        return replace(model, schema=schema, record=None)
    assert isinstance(model, Tree)
    return _lean_tree(model, schema)


def _without_private_categories(model: Predictor) -> Schema:
    """A private column keeps one blank category, which shows whether it held text or numbers."""
    private = model.schema.private(model.tested_columns)
    attributes = tuple(
        replace(column, values=("" if column.holds_text else 0,))
        if column.name in private
        else column
        for column in model.schema.attributes
    )
    return replace(model.schema, attributes=attributes)


def _lean_tree(tree: Tree, schema: Schema) -> Tree:
    # A pruned tree still has the groups of categories of the tests that it lost.
    subset_tests = np.flatnonzero(tree.tests.kind == TestKind.SUBSET).tolist()
    groups = {node: tree.test(node).branch_of_category for node in subset_tests}
    history = replace(tree.history, trace=None)
    if tree.history.trace and tree.history.candidates is tree.history.trace.candidates:
        history = replace(history, candidates=None)  # A learner's own search is kept.
    return replace(tree, schema=schema, tests=tree.tests.with_groups(groups), history=history)
