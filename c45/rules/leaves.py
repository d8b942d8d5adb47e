"""A rule for each leaf of a tree."""

from typing import NamedTuple

import numpy as np

from c45.errors import InputError
from c45.options.rules import RuleOptions
from c45.rules.coverage import Body
from c45.rules.dropping import pessimistic, prior_error
from c45.rules.ruleset import Rule, RuleSet
from c45.tree import Condition, Indices, Tree
from c45.tree.premises import simplest


class Paths(NamedTuple):
    """The leaves from left to right, and the conditions on the way to each."""

    leaves: Indices
    bodies: list[Body]
    conditions: list[Condition]


def paths(tree: Tree, least_weight: float = 0, *, in_full: bool = False) -> Paths:
    """Lighter leaves are left out. `in_full` is as in `Test.condition`."""
    wanted = (tree.is_leaf & (tree.weight >= least_weight)).tolist()
    branch = np.arange(tree.n_nodes) - tree.shape.first_child[tree.shape.parent]
    tests = tree.tests
    test = (tests.attribute, np.nan_to_num(tests.threshold), tests.subset_start)
    unknowns = (tests.unknown_branch, tests.had_unknowns)
    outcomes = list(
        zip(branch.tolist(), *(a[tree.shape.parent].tolist() for a in test + unknowns), strict=True)
    )
    positions: dict[Condition, int] = {}
    known: dict[tuple[float, ...], int] = {}  # Quicker to look up than a condition is to make.
    leaves, bodies = [], []
    path: list[int] = []
    for node, depth in tree.shape.depth_first():
        if depth:
            if outcomes[node] not in known:
                above = tree.test(int(tree.shape.parent[node]))
                condition = above.condition(int(branch[node]), in_full=in_full)
                known[outcomes[node]] = positions.setdefault(condition, len(positions))
            path[depth - 1 :] = [known[outcomes[node]]]
        if wanted[node]:
            leaves.append(node)
            bodies.append(tuple(path))
    return Paths(np.array(leaves, np.intp), bodies, list(positions))


def from_tree(tree: Tree) -> RuleSet:
    """Rewrite a tree as one rule for each leaf, in its simplest form.

    A row that reaches one leaf gets the tree's class and probabilities. A row that the tree would
    divide among branches meets no rule, and gets the root's. Soft thresholds become hard.

    Parameters
    ----------
    tree : Tree

    Returns
    -------
    RuleSet
        In the order of the printed tree.

    Examples
    --------
    >>> import c45
    >>> tree = c45.C45Classifier().fit(*c45.datasets.load("golf")).tree_
    >>> c45.rules.from_tree(tree)[0].premise
    'outlook = sunny and humidity <= 75'
    """
    if not isinstance(tree, Tree):
        raise InputError(f"from_tree needs a Tree, not a {type(tree).__name__}. Pass model.tree_.")
    leaves, bodies, conditions = paths(tree, in_full=True)
    nodes, names = np.append(leaves, 0), tree.schema.classes
    labels, cover, errors = tree.prediction[leaves], tree.weight[leaves], tree.errors[leaves]
    if_empty = prior_error(tree.distribution[0])[labels]
    confidence = 1 - pessimistic(RuleOptions(), cover, errors, if_empty)
    prior = tree.proportions[0, labels]  # With costs, a class that has no cases can be cheapest.
    lift = confidence / np.where(prior > 0, prior, np.inf)
    figures = (array.tolist() for array in (cover, errors, confidence, lift, leaves))
    premises = (simplest(conditions[i] for i in body) for body in bodies)
    return RuleSet(
        tree.schema,
        tuple(map(Rule, premises, names[labels].tolist(), *figures)),
        tree.prediction[nodes],
        tree.probabilities[nodes],
    )
