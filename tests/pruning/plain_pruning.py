"""Small random trees, and recursive helpers on their nested dicts for the oracles to build on.

A pruning is compared as its `outline`: the nested lists of its nodes' children.
"""

from itertools import product

import numpy as np

from c45 import C45Classifier, Tree
from support.tables import random_table

TIE = 1e-9


def typed_tree(seed, n_tests=7):
    """Small counts, so that ties and empty leaves are common. Odd seeds give fractions."""
    rng = np.random.default_rng(seed)
    leaves = [root := {}]
    for _ in range(n_tests):
        node = leaves.pop(rng.integers(len(leaves)))
        node["children"] = [{} for _ in range(rng.integers(2, 4))]
        leaves += node["children"]
    n_classes, unit = rng.integers(2, 5), 0.3 if seed % 2 else 1

    def fill(node):
        if "children" in node:
            node["distribution"] = sum(map(fill, node["children"]))
        else:
            node["distribution"] = rng.integers(7, size=n_classes) * (rng.random(n_classes) < 0.6)
            node["distribution"] = node["distribution"] * unit
        return node["distribution"]

    fill(root)
    return Tree.from_dict(root)


def grown_tree(seed, rows=60, **options):
    """A tree with its training and hold-out rows. The seed varies unknowns and weights too."""
    weights = ("unit", "real", "unit")[seed % 3]
    X, y, w = random_table(seed, 2 * rows, unknown=0.15 * (seed % 2), weights=weights)
    w = np.ones(2 * rows) if w is None else w
    train, holdout = ((X[i::2], y[i::2], w[i::2] / w[i::2].mean()) for i in (0, 1))
    options = {"mdl_correction": False, "collapse": seed % 4 > 0} | options
    return C45Classifier(pruning=None, **options).fit(*train).tree_, train, holdout


def children(node):
    return node.get("children", [])


def as_leaf(node):
    return {key: value for key, value in node.items() if key != "children"}


def leaves(node):
    return [leaf for child in children(node) for leaf in leaves(child)] or [node]


def tests(node):
    return [node, *(t for child in children(node) for t in tests(child))] if children(node) else []


def total(node, key):
    return sum(leaf[key] for leaf in leaves(node))


def outline(tree):
    return list(map(outline, children(tree.to_dict() if isinstance(tree, Tree) else tree)))


def prunings(node):
    """Every one of them."""
    below = product(*map(prunings, children(node))) if children(node) else []
    return [as_leaf(node), *(node | {"children": list(choice)} for choice in below)]


def smallest_best(candidates, cost):
    least = min(map(cost, candidates))
    return min((c for c in candidates if cost(c) <= least + TIE), key=lambda c: len(leaves(c)))


def from_above(node, cut):
    if not children(node) or cut(node):
        return as_leaf(node)
    return node | {"children": [from_above(child, cut) for child in children(node)]}


def from_below(node, cut):
    """`cut` sees each node with its children already pruned."""
    if not children(node):
        return node
    node = node | {"children": [from_below(child, cut) for child in children(node)]}
    return as_leaf(node) if cut(node) else node


def with_wrong(tree, X, y, weights):
    """The tree's dicts, each with the weight of these rows that it gets `wrong` as a leaf."""
    y, classes = np.asarray(y), tree.schema.classes

    def visit(node, weights, inherited):
        counts = np.array(node["distribution"])
        first = next(k for k in tree.schema.class_order if counts[k] >= counts.max() - TIE)
        label = classes[first] if node["cases"] else inherited
        node["wrong"] = weights[y != label].sum()
        if not children(node):
            return
        column = X[node["attribute"]]
        if "threshold" in node:
            takes = [column <= node["threshold"], column > node["threshold"]]
        else:
            takes = [column == value for value in node["values"]]
        for child, taken in zip(children(node), takes, strict=True):
            share = np.where(column.isna(), child["cases"] / node["cases"], taken)
            visit(child, weights * share, label)

    visit(root := tree.to_dict(), weights, None)
    return root
