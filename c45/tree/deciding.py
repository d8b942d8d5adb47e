"""From a node's counts to its probabilities, its class, and what that class costs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from c45 import _core
from c45.options import Smoothing
from c45.schema.costs import CostMatrix, in_units, read_costs
from c45.tree.nodes import Nodes
from c45.tree.shape import Floats
from c45.tree.smoothing import smooth


@dataclass(frozen=True, eq=False, repr=False)
class Deciding(Nodes):
    """Nodes, each with the decision that it would make as a leaf."""

    smoothing: Smoothing | None = None
    cost_matrix: Floats | None = None  # by actual and predicted class, as it was given

    def smoothed(self, method: str | None = "parent", weight: float | None = None) -> Self:
        """The same tests and counts, with probabilities that trust a small node less.

        Parameters
        ----------
        method : {"parent", "laplace"} or None, default="parent"
            Each node gets more cases, in the shares that its parent predicts or in equal shares.
            None undoes smoothing.
        weight : float, optional
            How many cases: by default 2 for "parent", and one for each class for "laplace".
        """
        smoothing = Smoothing.of(method, weight)
        return self if smoothing == self.smoothing else replace(self, smoothing=smoothing)

    def with_costs(self, cost_matrix: CostMatrix) -> Self:
        """The same tests and counts, predicting and pruning for the least cost.

        Parameters
        ----------
        cost_matrix : dict, DataFrame, array or None
            Rows are actual classes and columns predicted ones; an array has them in the order of
            `schema.classes`. In a dict such as `{("bad", "good"): 5}`, the errors left out cost 1.
            None takes the costs away.
        """
        if cost_matrix is None and self.cost_matrix is None:
            return self
        classes = self.schema.classes.tolist()
        costs = None if cost_matrix is None else read_costs(cost_matrix, classes)
        label = _core.Labeller(self.schema.tie_order, in_units(costs)).labels(self.proportions)
        return replace(self, cost_matrix=costs, label=label)

    @cached_property
    def probabilities(self) -> Floats:
        """What each node would predict as a leaf: its `proportions`, smoothed if the tree is."""
        return self.proportions if self.smoothing is None else smooth(self, self.smoothing)

    @cached_property
    def prediction(self) -> NDArray[np.int32]:
        """Each node's likeliest class or, with costs, its cheapest. A tie goes to the first."""
        return self.labeller().labels(self.probabilities)

    @property
    def follows_majority(self) -> bool:
        """Whether the counts alone settle each node's class."""
        return self.smoothing is None and self.cost_matrix is None

    @cached_property
    def errors(self) -> Floats:
        """The training cases that each node would misclassify as a leaf."""
        return self.errors_of(self.label if self.follows_majority else self.prediction)

    @cached_property
    def unit_costs(self) -> Floats | None:
        """`cost_matrix` with right answers free, and in units of the cheapest error."""
        return in_units(self.cost_matrix)

    @cached_property
    def price(self) -> Floats | float:
        """The mean cost of an error at each node, where the cheapest error costs 1.

        A node with no errors has the mean for its class over all the training cases.
        """
        if self.cost_matrix is None:
            return 1.0
        return self.labeller().prices(self.distribution, self.prediction)

    @cached_property
    def loss(self) -> Floats:
        """What each node would cost in training as a leaf: the figure that pruning weighs."""
        return self.errors * self.price

    def cost_of(self, actual: NDArray[np.int32], predicted: NDArray[np.int32]) -> Floats:
        """What each of some predictions costs. Classes are positions in `schema.classes`."""
        costs = self.unit_costs
        return np.not_equal(actual, predicted) * 1.0 if costs is None else costs[actual, predicted]

    def labeller(self) -> _core.Labeller:
        """The kernel's rule for a class, with this tree's costs and order of ties."""
        return _core.Labeller(self.schema.tie_order, self.unit_costs)
