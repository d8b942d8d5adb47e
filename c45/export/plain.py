"""The forms in which a tree shows itself, for any model that has one tree."""

from typing import Any

from c45.export.models import tree_of
from c45.tree.picture.svg import picture
from c45.tree.text import indented_text


def to_text(model: Any, *, node_numbers: bool = False, event: Any = None) -> str:
    """The tree as it prints: a line for each branch, and each leaf's class and (cases/errors).

    Parameters
    ----------
    model : Tree or estimator
        A tree, or a fitted estimator that has one.
    node_numbers : bool, default=False
        End each line with its node's number.
    event : class, optional
        Show this class's rate in each leaf: its share of the training cases there.
    """
    return indented_text(tree_of(model), node_numbers, event)


def to_svg(
    model: Any, *, depth: int | None = None, root: int = 0, pruning: bool = False, event: Any = None
) -> str:
    """A picture of a tree, as the text of an SVG file.

    Parameters
    ----------
    model : Tree or estimator
        A tree, or a fitted estimator that has one.
    depth : int, optional
        The levels to draw. By default, as many as stay easy to read.
    root : int, default=0
        The node to start from.
    pruning : bool, default=False
        Draw the tree before its last pruning pass, with the cut parts faded and the figures that
        decided each cut.
    event : class, optional
        Show this class's rate in each leaf: its share of the training cases there.
    """
    return picture(tree_of(model), depth, root, pruning, event)
