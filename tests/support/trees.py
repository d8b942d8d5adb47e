"""Comparing trees in the form of `Tree.to_dict`, and loading the reference ones."""

import gzip
import json
from math import isclose

import c45

EXACT_KEYS = ("attribute", "threshold", "values", "subsets", "label")


def assert_same_tree(actual, expected):
    """Tests and labels must be equal, and weights within 1e-6. Names the first node that is not."""
    __tracebackhide__ = True
    pending = [("root", actual, expected)]
    while pending:
        path, ours, theirs = pending.pop()
        weights = zip(ours["distribution"], theirs["distribution"], strict=True)
        differing = [key for key in EXACT_KEYS if ours.get(key) != theirs.get(key)]
        if not all(isclose(a, b, rel_tol=0, abs_tol=1e-6) for a, b in weights):
            differing.append("distribution")
        if differing:
            found = [f"{key} is {ours.get(key)}, not {theirs.get(key)}" for key in differing]
            raise AssertionError(f"At {path}, of {theirs['distribution']}: {'; '.join(found)}")
        children = zip(ours.get("children", []), theirs.get("children", []), strict=True)
        pending += [(f"{path}/{i}", *pair) for i, pair in enumerate(children)]


def load_reference(shared, name):
    """A reference set's `X`, `y` and Release 8's results on it."""
    [data] = (shared / "uci").glob(f"{name}.arff*")
    [results] = (shared / "reference").glob(f"{name}.json*")
    with (gzip.open if results.suffix == ".gz" else open)(results, "rt") as file:
        return *c45.read(data), json.load(file)


def identifiers(X):
    """The references were made with the identifier columns of splice and zoo left in."""
    return [name for name in ("Instance_name", "animal") if name in X]


def corrected(tree, declared, present):
    """A Release 8 tree over the sorted classes present, each empty leaf labelled as its parent."""
    positions = [declared.index(name) for name in sorted(set(present))]

    def convert(node, parent):
        return node | {
            "label": (node if node["cases"] else parent)["label"],
            "distribution": [node["distribution"][i] for i in positions],
            "children": [convert(child, node) for child in node.get("children", [])],
        }

    return convert(tree, None)
