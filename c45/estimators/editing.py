"""An expert's test at one node of a fitted tree, and new subtrees below it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from c45 import _core
from c45.errors import InputError, Option, listing, refuse, shown
from c45.growth import IndexedCases
from c45.options.growth import GrowthOptions
from c45.pruning import Cut, MaxLeaves, make_pruner
from c45.pruning.losses import training_loss
from c45.pruning.max_leaves import best_of_size
from c45.schema import Attribute, Cases
from c45.tree import Evidence, Floats, Indices, Shape, Tests, Tree
from c45.tree.dicts import scores_from_counts
from c45.tree.grafting import Scion, counted_afresh, grafted
from c45.tree.routing import weights_at

# The expert has chosen the column, so it need not earn its place.
_ANY_TEST_WILL_DO: dict[str, Any] = {
    "max_depth": 1,
    "mdl_correction": False,
    "category_cost": 0,
    "collapse": False,
    "min_impurity_decrease": 0,
    "min_gain": 0,
    "chi_square": None,
}


class Wish(NamedTuple):
    """A test as the user has described it. See `C45Classifier.with_test`."""

    column: Any
    threshold: Any
    subsets: Any
    unknown_branch: int | None


def with_test(tree: Tree, node: int, wish: Wish, cases: Cases, learner: Any = None) -> Tree:
    """The tree with another test at a node. A `learner` grows the subtrees below it."""
    node = tree.shape.check(node)
    tree = counted_afresh(tree, cases)  # The shares of divided rows must be these cases' own.
    stump = _stump(tree, wish, cases, weights_at(tree, node, cases))
    edited, _ = grafted(tree, {node: stump}, cases)
    branches = edited.shape.children(node)  # Only the nodes after it can have new numbers.
    is_same_column = stump.tests.attribute[0] == tree.tests.attribute[node]
    if learner is not None:
        edited = _grown_below(edited, branches, learner, cases)
    elif is_same_column and len(branches) == tree.shape.n_children[node]:
        old = (Scion(tree.shape, tree.tests, child) for child in tree.shape.children(node))
        edited, _ = grafted(edited, dict(zip(branches, old, strict=True)), cases, are_grown=False)
    return _scored(edited, node)


def _stump(tree: Tree, wish: Wish, cases: Cases, weights: Floats) -> Scion:
    """The wished-for test, with a leaf on each branch."""
    j, options = _position(tree, wish.column), tree.growth or GrowthOptions()
    column, values = tree.schema.attributes[j], cases.columns[j]
    is_known = values >= 0 if column.is_categorical else ~np.isnan(values)
    if not weights @ is_known:
        raise InputError(
            f"No row at that node has a value of {column.name!r} that the model knows. Choose "
            "another node or column. A model knows none in a column that fit left out, nor in an "
            "untested one of many categories once it is saved without full=True."
        )
    threshold, groups = np.nan, None
    if wish.threshold is not None:
        threshold = _threshold(column, wish)
    elif wish.subsets is not None:
        groups = _groups(column, wish.subsets)
    else:
        schema = replace(cases.schema, attributes=(column,))
        alone = replace(cases, schema=schema, columns=[values])
        best = IndexedCases(alone, replace(options, **_ANY_TEST_WILL_DO)).grow(weights)
        if best.n_nodes > 1 and wish.unknown_branch is None:
            position = np.where(best.is_leaf, -1, j).astype(np.int32)
            stop = np.where(best.is_leaf, _core.Stop.GIVEN, best.tests.stop).astype(np.uint8)
            return Scion(best.shape, replace(best.tests, attribute=position, stop=stop))
        raise InputError(
            f"Say where to split {column.name!r}: pass "
            f"{'subsets' if column.is_categorical else 'threshold'}. It is chosen for you only if "
            "some test on it has a gain at that node, and unknown_branch is left out."
        )
    branch = values > threshold if groups is None else groups[values]
    n_branches = 2 if groups is None else int(groups.max()) + 1
    table = np.zeros((n_branches + 1, len(tree.schema.classes)))  # The last row is for unknown.
    np.add.at(table, (np.where(is_known, branch, -1), cases.labels), weights)
    unknown_branch = wish.unknown_branch
    if unknown_branch is None:
        unknown_branch = _best_for_unknowns(table) if options.unknowns == "branch" else -1
    elif unknown_branch not in range(n_branches):
        refuse("unknown_branch", unknown_branch, f"a branch's position, from 0 to {n_branches - 1}")
    taken = table[:-1].sum(axis=1) > 0
    if wish.unknown_branch is not None:  # It may be meant to set the unknown values apart.
        taken[unknown_branch] |= table[-1].any()
    if taken.sum() < 2:
        raise InputError(
            "This test sends every row at that node down one branch. There, "
            f"{column.name!r} {_extent(column, values[is_known & (weights > 0)])}. Choose a test "
            "that divides those values."
        )
    is_chosen = wish.unknown_branch is not None or (unknown_branch >= 0 and table[-1].any())
    root = {"attribute": j, "threshold": threshold, "unknown_branch": unknown_branch}
    tests = Tests.of_one(n_branches, groups, **root, had_unknowns=is_chosen, stop=0)
    return Scion(Shape(np.array([n_branches, *[0] * n_branches], np.int32)), tests)


def _extent(column: Attribute, values: Floats | Indices) -> str:
    if column.is_categorical:
        return f"has only {listing([column.values[code] for code in np.unique(values)])}"
    low, high = map(column.format_threshold, (values.min(), values.max()))
    return f"runs from {low} to {high}"


def _position(tree: Tree, column: Any) -> int:
    names = tree.schema.names
    if str(column) in names:
        return names.index(str(column))
    if isinstance(column, int | np.integer) and 0 <= column < len(names):
        return int(column)
    raise InputError(Option("column", column), f" is not a column. Choose from {listing(names)}.")


def _threshold(column: Attribute, wish: Wish) -> float:
    if column.is_categorical or wish.subsets is not None:
        kind = "subsets" if column.is_categorical else "a threshold"
        raise InputError(f"Column {column.name!r} is {column.kind}. Pass only {kind}.")
    try:
        is_in_kind = column.kind == "ordered" or (
            isinstance(wish.threshold, Real) == (column.kind == "numeric")
        )
        threshold = column.encode_threshold(wish.threshold) if is_in_kind else np.nan
    except (KeyError, TypeError, ValueError):
        threshold = np.nan
    if not abs(threshold) < (np.inf if column.kind == "numeric" else 2**63):
        wanted = {"numeric": "a finite number", "date": "a date"}
        refuse("threshold", wish.threshold, wanted.get(column.kind, listing(column.values)))
    return threshold


def _groups(column: Attribute, subsets: Sequence[Iterable[Any]]) -> Indices:
    """The branch of each category. Those that are not named share a last branch."""
    if not column.is_categorical:
        raise InputError(f"Column {column.name!r} is {column.kind}. Pass a threshold.")
    if not isinstance(subsets, list | tuple) or not all(
        isinstance(subset, list | tuple | set) and subset for subset in subsets
    ):
        refuse("subsets", subsets, "a list of categories for each branch, such as [['a', 'b']]")
    groups = np.full(len(column.values), len(subsets))
    for branch, subset in enumerate(subsets):
        for value in subset:
            if (code := column.code_of(value)) < 0 or groups[code] < branch:
                fault = "twice" if code >= 0 else f"but {column.name!r} has no such category"
                raise InputError(
                    f"subsets names {shown(value)} {fault}. Put each of "
                    f"{listing(column.values)} in at most one."
                )
            groups[code] = branch
    if not groups.any():
        raise InputError("subsets sends every category down one branch. Leave some out of it.")
    return groups


def _best_for_unknowns(table: Floats) -> int:
    """The branch where they add the least entropy or, if there are none, the largest."""
    known, unknown = table[:-1], table[-1]
    if not unknown.any():
        return int(known.sum(axis=1).argmax())
    after, before = (_core.impurities(t, _core.Impurity.ENTROPY) for t in (known + unknown, known))
    return int((after - before).argmin())


def _grown_below(tree: Tree, branches: range, learner: Any, cases: Cases) -> Tree:
    """Each branch is fitted as a table of its own, within the limits of the whole tree."""
    if (most_depth := getattr(learner, "max_depth", None)) is not None:
        depth = len(tree.shape.path(branches[0])) - 1
        learner = replace(learner, max_depth=max(most_depth - depth, 0))
    scions = {}
    for branch in branches:
        if (weights := weights_at(tree, branch, cases)).any():
            own = replace(cases, weights=weights).take(weights > 0)
            subtree = learner.fit(own)[-1]
            scions[branch] = Scion(subtree.shape, subtree.tests)
    grown, origin = grafted(tree, scions, cases)
    limit = make_pruner(getattr(learner, "pruning", None))
    if most_leaves := getattr(learner, "max_leaves", None):
        limit = MaxLeaves(most_leaves, "entropy")
    if not isinstance(limit, MaxLeaves) or grown.n_leaves <= limit.n_leaves:
        return grown
    as_leaf = np.where((origin >= 0) & ~grown.is_leaf, np.inf, training_loss(grown, limit.impurity))
    best = best_of_size(grown, as_leaf, max(limit.n_leaves, tree.n_leaves))
    cut = Cut(best.nodes[best.decisions.astype(bool)].tolist()).prune(grown, Evidence())
    return replace(cut, history=grown.history)


def _scored(tree: Tree, node: int) -> Tree:
    is_new = np.arange(tree.n_nodes) == node
    scores = scores_from_counts(tree.shape, tree.distribution)
    scores = {name: np.where(is_new, new, getattr(tree, name)) for name, new in scores.items()}
    return replace(tree, tests=replace(tree.tests, **scores))
