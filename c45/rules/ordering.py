"""From each class's rules to one list with a default class."""

import numpy as np

from c45.rules.coverage import first_covering
from c45.rules.dropping import TIE
from c45.tree import Floats, Indices, Mask


def order_classes(
    covers: dict[int, list[Indices]], labels: Indices, weights: Floats
) -> tuple[list[int], Mask]:
    """Next is the class whose rules add the fewest false positives. Also the rows left over."""
    waiting = {c: np.flatnonzero(first_covering(covers[c], len(labels)) >= 0) for c in covers}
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
    default = len(covers)
    rules = np.repeat(np.arange(default + 1), [*map(len, covers), len(labels)])
    rows = np.concatenate([*covers, np.arange(len(labels))])
    by_row = np.argsort(rows, kind="stable")  # Each row's rules in order, ending in the default.
    rules, rows = rules[by_row], rows[by_row]
    # A row matters only if its rules disagree.
    gain = weights[rows] * (classes[rules] == labels[rows])
    disputed = np.zeros(len(labels), bool)
    disputed[rows[1:][(np.diff(gain) != 0) & (np.diff(rows) == 0)]] = True
    kept, live = list(range(default)), disputed[rows]
    while True:
        rules, gain = rules[live], gain[live]
        is_rule = rules != default
        firing = np.flatnonzero(is_rule & np.append(True, ~is_rule[:-1]))
        saved = np.bincount(rules[firing], gain[firing + 1] - gain[firing])
        if not (saved > TIE).any():
            return kept
        harmful = int(np.argmax(saved > TIE))
        kept.remove(harmful)
        live = rules != harmful
