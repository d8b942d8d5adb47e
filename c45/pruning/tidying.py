"""Removing from a subset test the categories that cannot reach it."""

from dataclasses import replace

import numpy as np

from c45.tree import Tree
from c45.tree.rebuilding import take_tests


def drop_impossible_values(tree: Tree) -> Tree:
    """Each test's last branch loses what the nearest test above on that attribute keeps out.

    A branch that is left with no category goes.
    """
    tests = np.flatnonzero(tree.subset_start >= 0).tolist()
    if not tests:
        return tree
    parent, attribute = tree.parent.tolist(), tree.attribute.tolist()
    n_children, kept = tree.n_children.copy(), np.ones(tree.n_nodes, dtype=bool)
    tables: dict[int, np.ndarray] = {}
    for test in tests:
        table = tables[test] = tree.branch_of_value(test).copy()
        below = test
        while below and attribute[parent[below]] != attribute[test]:
            below = parent[below]
        if below:
            last, allowed = n_children[test] - 1, below - tree.first_child[parent[below]]
            table[(table == last) & (tables[parent[below]] != allowed)] = -1
            if last not in table:
                n_children[test], kept[tree.first_child[test] + last] = last, False
    starts = np.full(tree.n_nodes, -1)
    starts[tests] = np.cumsum([0, *map(len, tables.values())])[:-1]
    tidied = replace(tree, n_children=n_children, subset_start=starts)
    return replace(
        tree,
        **take_tests(tidied, np.flatnonzero(kept), tree.is_leaf[kept]),
        distribution=tree.distribution[kept],
        label=tree.label[kept],
        subset_branches=np.concatenate(list(tables.values())),
    )
