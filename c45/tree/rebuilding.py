"""The tests that a tree hands on to its pruned copy."""

from typing import Any

import numpy as np

from c45._core import Stop
from c45.tree.routing import Routing
from c45.tree.shape import Indices, Mask

_IN_A_NEW_LEAF = {
    "stop": Stop.PRUNED,
    "n_children": 0,
    "attribute": -1,
    "threshold": np.nan,
    "soft": np.nan,
    "subset_start": -1,
    "gain": 0,
    "split_info": 0,
    "n_cuts": 0,
}


def take_tests(tree: Routing, origin: Indices, to_leaf: Mask) -> dict[str, Any]:
    """The fields that describe the tests at the nodes in `origin`, some of which become leaves."""
    cut = np.flatnonzero(to_leaf & ~tree.is_leaf[origin])
    taken = {}
    for name, blank in _IN_A_NEW_LEAF.items():
        if (values := getattr(tree, name)) is not None:
            taken[name] = values[origin]
            taken[name][cut] = blank
    return taken
