"""What to do when C4.5's way of judging by errors has served a table badly."""

from typing import TYPE_CHECKING

import numpy as np

from c45._core import Stop
from c45.errors import listing
from c45.tree.shape import Mask

if TYPE_CHECKING:
    from c45.tree.tree import Tree

_AUTO = "AutoTreeClassifier (c45 fit --auto)"
_MANY_CATEGORIES, _FEW_CASES_IN_A_CATEGORY = 10, 20


def advice(tree: "Tree", leaf: int | None = None) -> str:
    """Advice on the whole tree, or only what bears on one leaf. For most trees it is empty."""
    if not (tree.growth and tree.growth.collapse) or tree.cost_matrix is not None:
        return ""
    on_many_values = _on_many_values(tree, leaf)
    if on_many_values and tree.n_nodes == 1:
        return on_many_values
    return f"{on_many_values} {_on_rare_classes(tree, leaf)}".strip()


def _on_many_values(tree: "Tree", leaf: int | None) -> str:
    """A column with many categories fits the cases by chance, and crowds out the others."""
    tests = tree.shape.inner if leaf is None else tree.shape.path(leaf)[:-1]
    tested = tree.tests.attribute[tests].tolist()
    if tree.n_nodes == 1 and tree.history.trace:  # The test that pruning has removed.
        tested = tree.history.trace.source.tests.attribute[:1].tolist()
    most = max(_MANY_CATEGORIES, tree.weight[0] / _FEW_CASES_IN_A_CATEGORY)
    for column in (tree.schema.attributes[j] for j in dict.fromkeys(tested) if j >= 0):
        if column.is_categorical and len(column.values) > most:
            return (
                f"Growth chose {column.name!r}, whose {len(column.values):,} categories may have "
                f"won by chance. Leave that column out, or use {_AUTO}, which charges for them."
            )
    return ""


def _on_rare_classes(tree: "Tree", leaf: int | None) -> str:
    if tree.n_nodes == 1:
        if tree.tests.stop[0] not in (Stop.COLLAPSED, Stop.PRUNED):
            return ""
        found = "C4.5 keeps only tests that save errors"
    else:
        ignored: Mask = tree.counts.at(leaf or 0) > 0
        ignored[tree.prediction[tree.is_leaf]] = False
        if not ignored.any():
            return ""
        names = listing(tree.schema.classes[np.flatnonzero(ignored)].tolist())
        found = f"The tree never predicts {names}"
        was_cut = np.isin(tree.tests.stop, (Stop.COLLAPSED, Stop.PRUNED))
        if ignored[
            tree.counts.take(np.flatnonzero(was_cut)).labels
        ].any():  # Otherwise, growth stopped too soon.
            found += ", since C4.5 keeps only tests that save errors"
    return f"{found}. To rank rows by their risk, use {_AUTO}, or give the errors costs."
