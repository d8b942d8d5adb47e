"""`--cost`: from the words typed to a cost matrix, and what the results cost."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from c45.cli.report import Results
from c45.errors import InputError, listing
from c45.evaluation import Confusion

Costs = Mapping[tuple[Any, Any], float]


def by_class(typed: Costs, y: pd.Series) -> Costs:
    """The same costs, with each word replaced by the class that is printed so."""
    classes = {str(label): label for label in y.cat.categories.tolist()}
    if unknown := [word for pair in typed for word in pair if word not in classes]:
        raise InputError(
            f"--cost has {unknown[0]!r}, but the classes are {listing(list(classes))}. Use those."
        )
    return {(classes[actual], classes[said]): cost for (actual, said), cost in typed.items()}


def describe(costs: Costs, results: Results) -> str:
    """What the final model's predictions cost, on each set of rows."""

    def mean(confusion: Confusion) -> float:
        prices = [costs.get(pair, pair[0] != pair[1]) for pair in confusion.pairs.index]
        return float((confusion.pairs * prices).sum() / confusion.pairs.sum())

    figures = (f"{name} {mean(stages[-1]):.4g}" for name, stages in results.items())
    return f"Cost per row: {', '.join(figures)}"
