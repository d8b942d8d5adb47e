"""Trees for the tests of drawings."""

from functools import cache

import pandas as pd

import c45

AWKWARD = [
    *("O'Neil", 'a"b', "</script><script>window.ran=1</script>", "--", "<!--", "]]>", "&amp;"),
    *("a\nb", "密度（g/cm³）", "\\N\\", "$data", "\x00\x0b\ufffe\uffff", "\ud800"),  # noqa: RUF001
]
SHOWN = [*AWKWARD[:7], r"a\nb", *AWKWARD[8:11], r"\x00\x0b\ufffe\uffff", r"\ud800"]


@cache
def fitted(name, **options):
    return c45.C45Classifier(**options).fit(*c45.datasets.load(name))


def named(text):
    """A pruned tree with this text as its column, as a category and as a class."""
    values = pd.Series([text] * 8 + ["other"] * 8, dtype=object)
    X = pd.DataFrame({"x": values}).set_axis(pd.Index([text], dtype=object), axis=1)
    return c45.C45Classifier().fit(X, values)


@cache
def chain(levels):
    node = {"distribution": [1, 1]}
    for level in range(levels):
        leaf = {"distribution": [3, 0] if level % 2 else [0, 3]}
        total = [a + b for a, b in zip(leaf["distribution"], node["distribution"], strict=True)]
        node = {"distribution": total, "children": [leaf, node]}
    return c45.Tree.from_dict(node)


def fan(n_full, n_empty):
    """One test with many branches."""
    leaves = [{"distribution": [i + 1, 0]} for i in range(n_full)]
    leaves += [{"distribution": [0, 0]} for _ in range(n_empty)]
    values = [f"town {i}" for i in range(len(leaves))]
    root = {"distribution": [n_full * (n_full + 1) // 2, 0], "children": leaves}
    return c45.Tree.from_dict(root | {"attribute": "town", "values": values})
