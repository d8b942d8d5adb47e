"""Trees as the page's scripts read them: in lists by node, which are small and quick to make."""

from typing import Any

import numpy as np

from c45 import _core
from c45.export.models import has_categories
from c45.export.page.verdicts import without_settings
from c45.tree import Floats, Indices, Tree
from c45.tree.explanation import leaf_reason
from c45.tree.picture.style import legible
from c45.tree.picture.view import View, outcome_text
from c45.tree.text import rates, soft_text


class NodeTables:
    """The page holds the full tree once, and for each pruning only what that changes.

    Its lists follow the full tree's nodes, less those that are withheld for privacy.
    """

    def __init__(self, model: View, event: Any) -> None:
        self.model, self.event = model, event
        self.shown = np.flatnonzero(~model.withheld)
        self._grouping_numbers: dict[bytes, int] = {}

    def full_tree(self) -> dict[str, Any]:
        tree, tested = self.model.before, self.model.after.tested_columns
        columns = [
            {
                "name": legible(column.name),
                "kind": column.kind,
                "isPrivate": column.name in self.model.private,
                "isAsked": column.name in tested,
                "values": list(map(legible, column.values))
                if column.name in tested and has_categories(column)
                else None,
            }
            for column in tree.schema.attributes
        ]
        parents = np.searchsorted(self.shown, tree.shape.parent[self.shown])
        return {
            "columns": columns,
            "nChildren": np.bincount(parents[1:], minlength=len(parents)).tolist(),
            "nodes": self._table(tree, self.shown),
        }

    def pruning(self, view: View) -> dict[str, Any]:
        """Each node's fate, the figures that decided it, and the nodes that are not as before."""
        before, after, fate = view.before, view.after, view.fate[self.shown]
        alive = np.flatnonzero((fate == "kept") | (fate == "pruned"))
        nodes = self.shown[alive]
        places = view.place[nodes]
        # Raising moves cases, tidying narrows subsets, and thresholds are softened after pruning.
        changed = (before.distribution[nodes] != after.distribution[places]).any(axis=1)
        changed |= before.prediction[nodes] != after.prediction[places]
        if after is not before:
            regrouped = self._groupings(before, nodes) != self._groupings(after, places)
            changed |= ~after.is_leaf[places] & regrouped
            changed |= ~after.is_leaf[places] & (after.tests.soft is not None)
        judged, figures = [], {}
        if view.judgement and (trace := after.history.trace):
            rows = np.full(before.n_nodes, -1)
            rows[list(view.judgement)] = list(view.judgement.values())
            rows = np.where(fate == "gone", -1, rows[self.shown])
            judged = np.flatnonzero(rows >= 0).tolist()
            figures = {
                name: _figures(values[rows[judged]]) for name, values in trace.figures.items()
            }
        return {
            "fates": "".join(fate.astype("U1").tolist()),
            "judged": judged,
            "figures": {k: values for k, values in figures.items() if k not in ("cases", "errors")},
            "changed": alive[changed].tolist(),
            "nodes": self._table(after, places[changed]),
        }

    def _table(self, tree: Tree, nodes: Indices) -> dict[str, Any]:
        counts, tests = tree.distribution[nodes], tree.tests
        rows, classes = counts.nonzero()
        inner, leaves = nodes[~tree.is_leaf[nodes]], nodes[tree.is_leaf[nodes]]
        all_rates = rates(tree, self.event) if self.event is not None and len(nodes) else None
        return {
            "label": tree.prediction[nodes].tolist(),
            "column": tests.attribute[nodes].tolist(),
            "rate": all_rates and [legible(all_rates[node]) for node in nodes.tolist()],
            # Only the classes that a node has cases of are listed, one node after another.
            "nClasses": np.bincount(rows, minlength=len(nodes)).tolist(),
            "classes": classes.tolist(),
            "counts": _rounded(counts[rows, classes], 12),
            # The next lists have an item for each test, and the last for each leaf.
            "threshold": _compact(np.nan_to_num(tests.threshold[inner])),
            "alias": _aliases(tree, inner).tolist(),
            "unknownBranch": tests.unknown_branch[inner].tolist(),
            "gain": _rounded(tests.gain[inner], 3) if tree.growth else None,
            "splitInfo": _rounded(tests.split_info[inner], 3) if tree.growth else None,
            **self._branches(tree, inner),
            **_reasons(tree, leaves),
        }

    def _branches(self, tree: Tree, inner: Indices) -> dict[str, Any]:
        """The words for each distinct test. The script words a plain threshold by itself."""
        tests, columns = tree.tests, tree.schema.attributes
        numeric = np.array([column.kind == "numeric" for column in columns], bool)
        private = np.array([column.name in self.model.private for column in columns], bool)
        column = tests.attribute[inner]
        plain = numeric[column] & ~tests.had_unknowns[inner] & (tests.soft is None)
        worded = ~plain & ~private[column]
        groupings = np.zeros(tree.n_nodes, int)
        groupings[inner] = self._groupings(tree, inner)
        parts = [tests.attribute, np.nan_to_num(tests.threshold), groupings]
        parts += [tests.unknown_branch, tests.had_unknowns, tree.shape.n_children]
        parts += [] if tests.soft is None else [*np.nan_to_num(tests.soft).T]
        examples, kinds = _distinct(inner[worded], parts)
        which = np.full(len(inner), -1)
        which[worded] = kinds
        return {"wording": which.tolist(), "wordings": [_wording(tree, n) for n in examples]}

    def _groupings(self, tree: Tree, nodes: Indices) -> Indices:
        """A number for each way of grouping categories, or -1 for a node that groups none."""
        tests, numbers = tree.tests, self._grouping_numbers
        sizes = np.array([len(column.values) for column in tree.schema.attributes], int)
        starts, result = tests.subset_start[nodes], np.full(len(nodes), -1)
        grouped = starts >= 0
        ends = starts[grouped] + sizes[tests.attribute[nodes[grouped]]]
        result[grouped] = [
            numbers.setdefault(tests.subset_branches[start:end].tobytes(), len(numbers))
            for start, end in zip(starts[grouped].tolist(), ends.tolist(), strict=True)
        ]
        return result


def _wording(tree: Tree, node: int) -> dict[str, Any]:
    test = tree.test(node)
    branches = range(tree.shape.n_children[node])
    wording: dict[str, Any] = {"outcomes": [outcome_text(test.condition(b)) for b in branches]}
    if test.groups is not None:
        wording["groups"] = test.groups.tolist()
    if test.is_soft:
        wording |= {"soft": test.soft, "softText": soft_text(tree, node)}
    return wording


def _aliases(tree: Tree, inner: Indices) -> Indices:
    """Which values count as the threshold too, as in `Attribute.aliases`.

    With 0 there are none, with 1 it is its 32-bit form, and with 2 all that round to that.
    """
    threshold = tree.tests.threshold[inner]
    precision = tree.schema.precisions[tree.tests.attribute[inner]]
    single = (precision == _core.Precision.SINGLE) & np.isfinite(threshold)
    single[single] = _core.shortest_decimals(threshold[single]) == threshold[single]
    return np.select([single, precision == _core.Precision.EITHER], [2, 1], 0)


def _reasons(tree: Tree, leaves: Indices) -> dict[str, Any]:
    """Why each leaf is one. Leaves that stopped alike and are of one size have one reason."""
    is_mixed = np.count_nonzero(tree.distribution, axis=1) > 1
    parts = [tree.tests.stop, is_mixed, tree.weight > 0, np.floor(tree.weight * 100)]
    examples, kinds = _distinct(leaves, parts)
    said = [leaf_reason(tree, leaf) for leaf in examples]
    texts, which = np.unique(np.array(said, object), return_inverse=True)
    reasons = [legible(without_settings(text, tree)) for text in texts]
    return {"reason": which[kinds].tolist(), "reasons": reasons}


def _distinct(nodes: Indices, parts: list[Any]) -> tuple[list[int], Indices]:
    """One example of each kind of node, and each node's kind. A kind is alike in all `parts`."""
    keys = np.column_stack([part[nodes] for part in parts])
    _, first, kinds = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    return nodes[first].tolist(), kinds.ravel()


def _figures(values: Any) -> list[Any]:
    """A method of the user's own may record words, or numbers that JSON lacks."""
    if values.dtype.kind in "iuf" and np.isfinite(values).all():
        return _rounded(values.astype(float), 5)
    return list(map(legible, values.tolist()))


def _rounded(values: Floats, digits: int) -> list[Any]:
    """To so many significant digits."""
    size = np.log10(np.abs(values), out=np.zeros(len(values)), where=values != 0)
    scale = 10.0 ** np.clip(digits - 1 - np.floor(size), 0, 300)
    return _compact(np.round(values * scale) / scale)


def _compact(values: Floats) -> list[Any]:
    """Whole numbers are shorter without their ".0"."""
    whole = ((values % 1 == 0) & (np.abs(values) < 2**53)).all()
    numbers: list[Any] = (values.astype(np.int64) if whole else values).tolist()
    return numbers
