"""From each class's rules to one list with a default class."""

import numpy as np

from c45.rules.coverage import starts_of
from c45.rules.dropping import TIE
from c45.tree import Floats, Indices, Mask
from c45.tree.shape import sum_by


def order_classes(
    covers: dict[int, list[Indices]], labels: Indices, weights: Floats
) -> tuple[list[int], Mask]:
    """Next is the class whose rules add the fewest false positives. Also the rows left over."""
    waiting = {
        c: np.flatnonzero(np.bincount(np.concatenate([labels[:0], *covers[c]]))) for c in covers
    }
    mistakes = {c: rows[labels[rows] != c] for c, rows in waiting.items()}
    order, uncovered = [], np.ones(len(labels), bool)
    while waiting:
        added = np.array([weights[mistakes[c]][uncovered[mistakes[c]]].sum() for c in waiting])
        order.append(list(waiting)[np.argmax(added <= added.min() + TIE)])
        uncovered[waiting.pop(order[-1])] = False
    return order, uncovered


def default_class(left_over: Floats, totals: Floats, class_order: Indices) -> int:
    """The class with most uncovered cases; on a tie the more frequent, and then the first."""
    tied = class_order
    for amounts in (left_over, totals):
        tied = tied[amounts[tied] >= amounts[tied].max() - TIE]
    return int(tied[0])


def without_harmful(
    covers: list[Indices], classes: Indices, labels: Indices, weights: Floats
) -> list[int]:
    """Remove the first rule without which there are fewer errors, until there is none.

    `classes` has each rule's class, and then the default.
    """
    # Each row has a chain of links, one for each rule that covers it, which ends in the default.
    default, everyone = len(covers), np.arange(len(labels))
    starts = starts_of([*map(len, covers), len(labels)])
    rules = np.repeat(np.arange(default + 1), np.diff(starts))
    following, first = np.arange(len(rules)), starts[default] + everyone
    for rule in reversed(range(default)):
        links = np.arange(starts[rule], starts[rule + 1])
        following[links], first[covers[rule]] = first[covers[rule]], links
    removed = np.zeros(default + 1, bool)

    def next_kept(links: Indices) -> Indices:
        while (gone := removed[rules[links]]).any():
            links[gone] = following[links[gone]]
        return links

    def errors_saved(rows: Indices) -> Floats:
        """By rule, if it left to the next rule those of these rows that it decides."""
        first[rows] = links = next_kept(first[rows])
        following[links] = next_kept(following[links])
        now, then = (classes[rules[at]] == labels[rows] for at in (links, following[links]))
        return sum_by(rules[links], weights[rows] * then - weights[rows] * now, default + 1)

    saved = errors_saved(everyone)
    while (saved > TIE).any():
        harmful = np.argmax(saved > TIE)
        saved -= errors_saved(covers[harmful])
        removed[harmful] = True
        saved += errors_saved(covers[harmful])
    kept: list[int] = np.flatnonzero(~removed[:default]).tolist()
    return kept
