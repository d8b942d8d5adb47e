"""What each kind of error costs: a row for each actual class, a column for each predicted one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from c45 import _core
from c45.errors import InputError, listing, warn

Costs: TypeAlias = NDArray[np.float64]
CostMatrix: TypeAlias = Mapping[tuple[Any, Any], float] | pd.DataFrame | ArrayLike | None

MAX_COST_RATIO = 1e9  # Past this, rounding in the dearest errors hides the cheapest.


def read_costs(given: CostMatrix, classes: list[Any], declared: Collection[Any] = ()) -> Costs:
    """Read the option `cost_matrix` in the order of `classes`.

    `declared` are classes that are known to exist, though these rows may lack them.
    """
    if isinstance(given, Mapping):
        given = _from_pairs(given, classes, declared)
    elif isinstance(given, pd.DataFrame):
        given = _from_frame(given, classes)
    try:
        costs = np.array(given, dtype=np.float64, order="C")
    except (TypeError, ValueError):
        raise InputError("cost_matrix must hold numbers, one for each pair of classes.") from None
    if costs.shape != (len(classes),) * 2:
        raise InputError(
            f"cost_matrix has the shape {costs.shape}, but the classes are {listing(classes)}. "
            "Give a row and a column for each, or a dict such as {(actual, predicted): 5}."
        )
    _check(costs, classes)
    return costs


def labelled_costs(given: CostMatrix, classes: list[Any]) -> pd.DataFrame:
    """The costs in a form that also fits rows that lack some of the classes."""
    names = pd.Index(classes, dtype=object)
    return pd.DataFrame(read_costs(given, classes), names, names)


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """From class weights to a class: the heaviest or, with costs, the one of least cost."""

    class_order: NDArray[np.intp]  # The winner of a tie comes first.
    cost_matrix: Costs | None = None

    @cached_property
    def unit_costs(self) -> Costs | None:
        return None if self.cost_matrix is None else _in_units(self.cost_matrix)

    def class_chooser(self) -> _core.ClassChooser:
        """The rule as the kernel takes it. Each thread needs its own."""
        return _core.ClassChooser(self.class_order.astype(np.int32), self.unit_costs)

    def classes(self, weights: NDArray[np.float64]) -> NDArray[np.int32]:
        """The class for each row of class weights or probabilities."""
        return self.class_chooser().labels(weights)

    def cost_of(self, actual: NDArray[np.int32], predicted: NDArray[np.int32]) -> Costs:
        """What each of some predictions costs, where the cheapest error costs 1."""
        costs = self.unit_costs
        return np.not_equal(actual, predicted) * 1.0 if costs is None else costs[actual, predicted]


def _in_units(costs: Costs) -> Costs:
    """Each error's cost beyond the right answer's, where the cheapest that is not free costs 1.

    The best class is the same, and what is measured in errors, such as a slack, keeps its sense.
    """
    extra: Costs = costs - costs.diagonal()[:, None]
    return extra / float(extra.min(where=extra > 0, initial=np.inf))


def _from_pairs(
    given: Mapping[Any, Any], classes: list[Any], declared: Collection[Any]
) -> NDArray[Any]:
    position = {name: k for k, name in enumerate(classes)}
    costs = (1 - np.eye(len(classes))).astype(object)
    for pair, cost in given.items():
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise InputError(f"cost_matrix has the key {pair!r}. Use pairs: (actual, predicted).")
        if pair[0] in position and pair[1] in position:
            costs[position[pair[0]], position[pair[1]]] = cost
    named = dict.fromkeys(name for pair in given for name in pair)
    if strangers := [name for name in named if name not in position and name not in declared]:
        found = f"cost_matrix has {listing(strangers)}, but the classes are {listing(classes)}."
        # A fold may lack a class. But a stranger beside a class left out is likely a misspelling.
        if position.keys() - named:
            raise InputError(f"{found} Use those or, if y can lack a class, make y categorical.")
        warn(f"{found} Those costs are not used.")
    return costs


def _from_frame(given: pd.DataFrame, classes: list[Any]) -> NDArray[Any]:
    positions = []
    for side, labels in (("row", given.index), ("column", given.columns)):
        position = {name: k for k, name in enumerate(labels.tolist())}
        if len(position) < len(labels) or not position.keys() >= set(classes):
            raise InputError(
                f"cost_matrix has the {side}s {listing(labels.tolist())}. "
                f"Give one {side} for each of the classes {listing(classes)}."
            )
        positions.append([position[name] for name in classes])
    return given.to_numpy()[np.ix_(*positions)]


def _check(costs: Costs, classes: list[Any]) -> None:
    def refuse(bad: NDArray[np.bool_], remedy: str) -> None:
        if bad.any():
            actual, predicted = np.argwhere(bad)[0]
            raise InputError(
                f"cost_matrix has {costs[actual, predicted]:g} for predicting "
                f"{classes[predicted]!r} when the class is {classes[actual]!r}. {remedy}"
            )

    refuse(~np.isfinite(costs), "Give a finite number.")
    with np.errstate(all="ignore"):
        units = _in_units(costs)
    too_cheap = costs < costs.diagonal()[:, None]
    refuse(too_cheap, "An error must cost at least as much as the right answer.")
    refuse(~(units <= MAX_COST_RATIO), f"Give at most {MAX_COST_RATIO:,.0f} times the cheapest.")
    if len(classes) > 1 and not units.any():
        raise InputError(
            f"cost_matrix makes every error among {listing(classes)} free. Give one a cost."
        )
