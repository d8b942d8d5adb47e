"""The working of a tree's growth, for any table."""

from dataclasses import replace
from typing import Any

import numpy as np

from c45._util.text import counted
from c45.errors import InputError, refuse
from c45.growth import IndexedCases
from c45.learners.tree import ID3Learner, TreeLearner
from c45.options.declaration import check_names, whole
from c45.options.growth import BOOK_METHODS, GrowthOptions
from c45.schema import Cases
from c45.textbook.nodes import MOST_COLUMNS, NodeWorking
from c45.tree import Tree
from c45.tree.working import Step, Working
from c45.tree.working.pruning import MOST_NODES_SHOWN, if_small

_MOST_TESTS = 150  # By default, a working has as many levels as score no more tests than this.

_DESCRIPTIONS = {
    "id3": ("ID3", "Each node takes the test with the highest information gain."),
    "c45": (
        "C4.5",
        "Each node takes the test with the highest gain ratio, among those with at least the "
        "average gain. A number is cut where its gain is highest.",
    ),
    "cart": (
        "CART",
        "Each node takes the two-way test with the highest gain, which is the fall in the Gini "
        "index.",
    ),
}


def working(
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    method: Any = "id3",
    depth: int | None = None,
    cuts: int = 20,
    **options: Any,
) -> Working:
    """Grow a tree, and set out the calculation node by node, as a teacher would.

    Parameters
    ----------
    X, y, sample_weight
        As in `C45Classifier.fit`.
    method : {"id3", "c45", "cart"} or an estimator, default="id3"
        A name has the books' plain settings. An estimator brings its own, and its pruning.
    depth : int, optional
        The levels of tests to work through. By default, as many as score 150 tests in all.
    cuts : int, default=20
        The most cuts of a number to list. The best are kept.
    **options
        Options of `C45Classifier`, which override the method's.

    Returns
    -------
    Working
        Print it, or call `to_markdown` or `to_latex`.

    Examples
    --------
    >>> steps = working([["a"], ["a"], ["b"], ["b"]], ["no", "no", "yes", "yes"]).steps
    >>> print(steps[0].exhibits[0])
    entropy = -2/4 * log2(2/4) - 2/4 * log2(2/4) = 1
    """
    whole(1).check("cuts", cuts)
    if depth is not None:
        whole(1).check("depth", depth)
    check_names("working", options, TreeLearner.declarations())
    learner, title, source = _method(method)
    learner = replace(learner, **options)
    if changed := ", ".join(f"{name}={value!r}" for name, value in options.items()):
        source = (
            "Each node takes the test with the best score." if "criterion" in options else source
        )
        source += f" The settings are changed to {changed}."
    if learner.window_trials:
        source += " The tree is grown on all rows, without windows."
    indexes = []

    def grow(cases: Cases, growth: GrowthOptions, n_jobs: int | None) -> Tree:
        indexes.append(IndexedCases(cases, growth, n_jobs))
        return indexes[0].grow(cases.weights)

    grown, pruned = replace(learner, window_trials=0).fit(
        cases := learner.encode(X, y, sample_weight), grow=grow
    )
    if n_held := cases.copies.sum() - indexes[0].cases.copies.sum():
        source += f" It is grown without {counted(n_held, 'row')} that are held out for pruning."
    steps = _node_by_node(grown, indexes[0], depth, cuts)
    if pruned.pruned_by:
        pruning = pruned.working()
        steps += [Step(pruning.source, title=pruning.title), *pruning.steps[1:]]
    return Working(title, source, tuple(steps))


def _method(method: Any) -> tuple[TreeLearner, str, str]:
    if isinstance(method, str) and method in BOOK_METHODS:
        name, rule = _DESCRIPTIONS[method]
        return (
            ID3Learner().group(ID3Learner, **BOOK_METHODS[method]),
            f"Growing a tree by {name}",
            rule,
        )
    if isinstance(method, TreeLearner):  # As the command passes it.
        return method, "Growing the tree", "Each node takes the test with the best score."
    if isinstance(method, type) or not hasattr(method, "_learner"):
        refuse("method", method, "'id3', 'c45', 'cart' or an estimator of c45")
    if not isinstance(given := method._learner(), GrowthOptions):
        raise InputError(
            f"{type(method).__name__} grows on weights from boosting, and not on the rows as they "
            "are. Pass a C45Classifier."
        )
    learner = given if isinstance(given, TreeLearner) else given.group(TreeLearner, pruning=None)
    return learner, "Growing a tree", f"The settings are those of {' '.join(repr(method).split())}."


def _node_by_node(tree: Tree, indexed: IndexedCases, depth: int | None, cuts: int) -> list[Step]:
    if depth is None:
        n_columns = min(len(tree.schema.used), MOST_COLUMNS)
        n_tests = n_columns * np.cumsum([len(level.inner) for level in tree.shape.levels])
        depth = max(int(np.count_nonzero(n_tests <= _MOST_TESTS)), 1)
    steps: list[Step] = []
    n_left_out = 0
    for node, level in tree.shape.depth_first():
        is_a_leaf_just_below = level == depth and tree.is_leaf[node]
        if (level < depth or is_a_leaf_just_below) and _has_few_siblings(tree, node):
            steps += NodeWorking(tree, indexed, node).steps(cuts)
        else:
            n_left_out += 1
    text = f"It has {counted(tree.n_leaves, 'leaf', 'leaves')}."
    if n_left_out:
        text += (
            f" The working stops after {counted(depth, 'level')} of tests, and leaves out "
            f"{counted(n_left_out, 'node')}."
        )
    return [*steps, Step(text, *if_small(tree), title="The grown tree", numbers_nodes=True)]


def _has_few_siblings(tree: Tree, node: int) -> bool:
    return all(
        tree.shape.n_children[above] <= MOST_NODES_SHOWN for above in tree.shape.path(node)[:-1]
    )
