"""Changing a tree by hand: other subtrees in its nodes' places, and other rows' counts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from c45._core import Stop
from c45.errors import InputError, listing
from c45.schema import Cases
from c45.tree.routing import recounted
from c45.tree.shape import Indices, Mask, Shape, runs
from c45.tree.tests import Tests
from c45.tree.typed import Typed

if TYPE_CHECKING:
    from c45.tree.tree import Tree


class Scion(NamedTuple):
    """A subtree to graft: the part of some tree under the node `top`, without its counts."""

    shape: Shape
    tests: Tests
    top: int = 0


def grafted(
    tree: "Tree", scions: Mapping[int, Scion], cases: Cases, are_grown: bool = True
) -> tuple["Tree", Indices]:
    """The tree with a scion in place of each given node, and the counts of `cases`.

    `are_grown` says that the scions were made for these cases. Also returns each node's number
    in the old tree, or -1 if it is new.
    """
    parts = [Scion(tree.shape, tree.tests), *scions.values()]
    starts = np.cumsum([0, *(part.shape.n_nodes for part in parts[:-1])])
    n_children = np.concatenate([part.shape.n_children for part in parts])
    first_child = np.concatenate(
        [part.shape.first_child + start for part, start in zip(parts, starts, strict=True)]
    )
    stand_in = np.arange(len(n_children))
    stand_in[list(scions)] = starts[1:] + np.array([s.top for s in scions.values()], int)
    levels = [stand_in[:1]]
    while (counts := n_children[levels[-1]]).any():
        levels.append(stand_in[runs(first_child[levels[-1]], counts)])
    nodes = np.concatenate(levels)
    tests = Tests.end_to_end([part.tests for part in parts]).take(nodes, np.zeros(len(nodes), bool))
    origin = np.where(nodes < tree.n_nodes, nodes, -1)
    draft = replace(
        tree,
        shape=Shape(n_children[nodes]),
        tests=tests,
        counts=tree.counts.take(origin.clip(0)),
        label=tree.label[origin],
        typed=Typed(),
    )
    return counted_afresh(draft, cases, is_judged=(origin < 0) & are_grown), origin


def counted_afresh(tree: "Tree", cases: Cases, is_judged: Mask | bool = False) -> "Tree":
    """See `Tree.recount`. Leaves that `is_judged` marks were grown on these very cases."""
    if (cases.labels < 0).any():
        raise InputError(
            f"y has {(cases.labels < 0).sum():,} rows of a class that the tree lacks. Its classes "
            f"are {listing(tree.schema.classes.tolist())}. Leave those rows out, or fit a new tree."
        )
    counted = recounted(tree, cases)
    # The reason why growth or pruning made a leaf holds only for the cases that it had then.
    is_same = np.isclose(counted.distribution, tree.distribution).all(axis=1) | is_judged
    stop = np.where(tree.is_leaf & ~is_same, np.uint8(Stop.GIVEN), tree.tests.stop)
    history = replace(
        tree.history,
        class_weight=cases.class_weight,
        design_effect=cases.design_effect,
        trace=None,
        candidates=None,
    )
    return replace(counted, tests=replace(tree.tests, stop=stop), history=history)
