"""Choosing among one class's rules by minimum description length (Quinlan, 1993 and 1995)."""

from collections.abc import Sequence
from math import lgamma, log, log2
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45.rules import _cover
from c45.rules.coverage import Body, starts_of
from c45.rules.dropping import TIE
from c45.schema import Attribute, Cases
from c45.tree import Condition, Floats, Indices, Mask

_MOST_RULES_TO_TRY_ALL = 10
_MOST_RULES_IN_GROUP = 64  # To look at all rules for every move would take quadratic time.
_DENSITIES = np.linspace(0, 1, 11)  # of the random subsets that descents start from


def condition_bits(cases: Cases, conditions: Sequence[Condition], redundancy: float) -> list[float]:
    """The bits that name each condition's attribute and then its value."""
    columns = zip(cases.schema.attributes, cases.columns, strict=True)
    value_bits = {a.name: _value_bits(a, column, cases) for a, column in columns}
    amounts = np.array(list(value_bits.values()))
    naming = _entropy(amounts, amounts.sum()) / redundancy
    return [
        naming + (len(c.column.values) if c.op == "in" else value_bits[c.attribute])
        for c in conditions
    ]


def _value_bits(attribute: Attribute, column: NDArray[Any], cases: Cases) -> float:
    if attribute.is_categorical:
        return _entropy(np.bincount(column + 1, cases.weights)[1:], cases.total_weight)
    n_values = len(np.unique(column))
    return 1 + log2(n_values) / 2 if n_values > 1 else 0


def _entropy(amounts: NDArray[Any], total: float) -> float:
    shares = amounts[amounts > 0] / total
    return float(-(shares * np.log2(shares)).sum())


def rule_bits(body: Body, bits: Sequence[float]) -> float:
    """The conditions and their number, less a credit because their order does not matter."""
    return sum(bits[i] for i in body) - lgamma(len(body)) / log(2)


def select(
    covers: list[Indices], bits: Floats, weights: Floats, wrong: Mask, random: np.random.Generator
) -> Mask:
    """The rules that, with their exceptions, describe the class in the fewest bits found."""
    starts, n = starts_of(list(map(len, covers))), len(covers)
    if not starts[-1]:
        return np.zeros(n, bool)
    search = _cover.Search(starts, np.concatenate(covers), bits, weights, wrong)
    if n <= _MOST_RULES_TO_TRY_ALL:
        numbers = np.arange(2**n)
        subsets = list(numbers[:, None] >> np.arange(n) & 1 == 1)
        costs = np.empty(2**n)
        for number in numbers ^ numbers >> 1:  # Gray's order changes one rule at a time.
            costs[number] = search.move_to(subsets[number])
    else:
        # With more than 10 rules there are too many subsets to try, so the best of 11 descents
        # wins. Each starts from a random subset. It takes the rules in groups of up to 64, and in
        # each group adds or drops the one rule that saves the most bits, until none saves any.
        subsets, costs = [], np.empty(len(_DENSITIES))
        for trial, density in enumerate(_DENSITIES):
            search.move_to(random.random(n) < density)
            costs[trial], subset = search.descend(-(-n // _MOST_RULES_IN_GROUP))
            subsets.append(subset)
    best: Mask = subsets[np.argmax(costs <= costs.min() + TIE)]
    return best
