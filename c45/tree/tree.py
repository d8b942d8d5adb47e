"""The tree that every other part of c45 reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45 import _core
from c45._util.lookups import BY_NAME
from c45.errors import InputError, warn
from c45.options.growth import CRITERIA, GrowthOptions, SmoothingOptions
from c45.schema import Cases, Columns, Schema, encode_cases
from c45.schema.costs import CostMatrix, DecisionRule, read_costs
from c45.tree import dicts, evidence, explanation, grafting, printed, routing, segments, text
from c45.tree.counts import ClassCounts
from c45.tree.history import History, Trace
from c45.tree.predictor import Predictor
from c45.tree.shape import Floats, Indices, Mask, ReadOnly, Shape
from c45.tree.shapley import Term
from c45.tree.tests import Condition, Test, Tests
from c45.tree.typed import HoldoutCounts, Typed, require_class_counts

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

    from c45.tree.working import Working

_PARENT_WEIGHT, _SHRINKAGE_WEIGHT = 2, 20
_FEW_CLASSES = 8
_NOT_TYPED = Typed()


@runtime_checkable
class PruningPass(Protocol):
    """What `Tree.prune` needs of a method. `c45.pruning.Pruner` provides it."""

    def prune(self, tree: "Tree", evidence: evidence.Evidence) -> "Tree": ...


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Predictor, ReadOnly):
    """A decision tree with a class histogram at every node. It never changes, and holds no rows.

    It is an estimator's `tree_`, or comes from `from_text` or `from_dict`. It prints as indented
    text, and shows as a picture in a notebook.
    Nodes are numbered level by level from the root, 0. A row whose
    value at a test is unknown or unseen takes every branch, in proportion to the training cases,
    unless the tree was grown with `unknowns="branch"`.

    Attributes
    ----------
    schema : Schema
        The columns, their categories and the `classes`.
    label : ndarray of shape (n_nodes,)
        The class that growth or pruning gave each node, as a position in `schema.classes`.
    shape, tests, counts, history, typed
        Which node is whose child, each node's test and classes, how the tree was made, and what
        was typed in.
    smoothing, cost_matrix
        What `smoothed` and `with_costs` set.
    """

    schema: Schema
    shape: Shape
    tests: Tests
    counts: ClassCounts
    label: NDArray[np.int32]
    smoothing: SmoothingOptions = SmoothingOptions()
    cost_matrix: Floats | None = None
    history: History = History()
    typed: Typed = _NOT_TYPED

    # Making a tree from another, or from dicts.

    @classmethod
    def from_dict(cls, root: Mapping[str, Any], *, classes: Sequence[Any] | None = None) -> "Tree":
        """A tree from nested dicts, typed in or given by `to_dict`.

        Parameters
        ----------
        root : dict
            A leaf needs `distribution`, a count for each class, or else `label`, `cases` and
            `errors`. A test needs only `children`. Any node may have a `name`, and `holdout`:
            counts by class, or a dict of `cases` and `errors`.
        classes : sequence, optional
            The class of each position in a distribution. By default the nodes' labels name them,
            or else they are numbered.

        Examples
        --------
        >>> leaves = [{"distribution": [6, 1]}, {"distribution": [0, 9]}]
        >>> test = {"attribute": "age", "threshold": 30, "children": leaves}
        >>> print(Tree.from_dict(test, classes=["no", "yes"]))
        age <= 30: no (7.0/1.0)
        age > 30: yes (9.0)
        """
        tree = cls(**dicts.read_nested(root, classes)).with_costs(root.get("cost_matrix"))
        return tree.smoothed(root.get("smoothing"), root.get("smoothing_weight"))

    @classmethod
    def from_text(cls, text: str, *, classes: Sequence[Any] | None = None) -> "Tree":
        """A tree as c45, C4.5 or J48 prints it. The lines above and below it may stay.

        Parameters
        ----------
        text : str
            A line for each branch. A leaf ends in `(cases/errors)`, or in counts by class such as
            `[6, 1]`. Then may come its hold-out counts, as `holdout [2, 0]`, and a name, as `#t4`.
        classes : sequence, optional
            All the classes, in the order of the counts. By default, those that the text names.

        Examples
        --------
        >>> Tree.from_text("age <= 30: no (7/1)\\nage > 30: yes (9)").distribution.tolist()
        [[6.0, 10.0], [6.0, 1.0], [0.0, 9.0]]
        """
        return cls.from_dict(printed.read_printed(text, classes))

    def to_dict(self) -> dict[str, Any]:
        """The tree as nested dicts.

        Returns
        -------
        dict
            A node has `label`, `cases`, `errors` and `distribution`. A test adds `attribute`,
            `children` and one of `threshold`, `values` and `subsets`; a soft threshold adds `soft`.
            `unknown_branch` is the child for unknown values, if one child takes them all.
            The root adds any smoothing and costs and, where the labels do not show them, `classes`
            and `class_order`.
        """
        return dicts.to_dict(self)

    def prune(
        self,
        pruner: PruningPass | str,
        *,
        train: tuple[Any, ...] | None = None,
        holdout: tuple[Any, ...] | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> "Tree":
        """A new tree, pruned by one method. Its `trace` has the figures that were compared.

        Parameters
        ----------
        pruner : Pruner or str
            A method from `c45.pruning`, such as `PEP()`, or its name, such as "pep".
        train, holdout : (X, y) or (X, y, weights), optional
            The rows that grew this tree, and rows that did not. A method that needs either says so.
        random_state : int, default=0
            The seed for a method that draws folds or samples.
        n_jobs : int, optional
            The threads for a method that grows further trees.
        """
        if isinstance(pruner, str):
            pruner = BY_NAME["pruner"](pruner)
        if not isinstance(pruner, PruningPass) or isinstance(pruner, type):
            raise InputError(
                f"{pruner!r} is not a pruner. Pass one such as c45.pruning.PEP(), with brackets."
            )
        grown_on = None if train is None else evidence.training_cases(self, train)
        held: Cases | HoldoutCounts | None = None
        if holdout is not None:
            held = evidence.encode_given("holdout", holdout, self.schema, self.history.class_weight)
        elif self.typed.holdout is not None:
            held = HoldoutCounts(self.typed.holdout)
        return pruner.prune(self, evidence.Evidence(grown_on, held, random_state, n_jobs))

    def recount(
        self, X: Any, y: Any, sample_weight: Any = None, *, weight_kind: str = "auto"
    ) -> "Tree":
        """The same tests with the counts of other rows, from which the predictions then follow.

        A leaf that none of them reaches predicts as its parent does. Smoothing and costs stay, and
        class weights go.

        Parameters
        ----------
        X, y, sample_weight, weight_kind
            As in `C45Classifier`.
        """
        cases = encode_cases(self.schema, X, y, sample_weight, weight_kind=weight_kind)
        return grafting.counted_afresh(self, cases)

    def smoothed(self, method: str | None = "parent", weight: float | None = None) -> "Tree":
        """The same tests and counts, with probabilities that trust a small node less.

        Parameters
        ----------
        method : {"parent", "laplace", "shrinkage"} or None, default="parent"
            Each node gets more cases, in the shares that its parent predicts or in equal shares.
            Hierarchical shrinkage (Agarwal et al., 2022) divides each step from a parent to its
            child by 1 + weight / the parent's cases. None undoes smoothing.
        weight : float, optional
            How many cases: by default 2 for "parent", one for each class for "laplace", and 20
            for "shrinkage".
        """
        if (method, weight) == (self.smoothing.smoothing, self.smoothing.smoothing_weight):
            return self
        require_class_counts(self, "Smoothing")
        return replace(self, smoothing=SmoothingOptions(smoothing=method, smoothing_weight=weight))

    def with_costs(self, cost_matrix: CostMatrix) -> "Tree":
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
        require_class_counts(self, "A cost matrix")
        classes = self.schema.classes.tolist()
        costs = None if cost_matrix is None else read_costs(cost_matrix, classes)
        label = DecisionRule(self.schema.class_order, costs).classes(self.proportions)
        return replace(self, cost_matrix=costs, label=label)

    # Its size and its history.

    @property
    def n_nodes(self) -> int:
        """The number of nodes, empty leaves included."""
        return self.shape.n_nodes

    @property
    def n_leaves(self) -> int:
        """The number of leaves, empty ones included."""
        return self.n_nodes - len(self.shape.inner)

    @property
    def depth(self) -> int:
        """The number of tests on the longest path. A lone leaf has depth 0."""
        return len(self.shape.levels)

    @property
    def growth(self) -> GrowthOptions | None:
        """The options that it was grown with. A typed-in tree has none."""
        return self.history.growth

    @property
    def pruned_by(self) -> tuple[str, ...]:
        """The pruning passes that it has been through."""
        return self.history.pruned_by

    @cached_property
    def trace(self) -> pd.DataFrame:
        """A row for each node that the last pruning pass judged: the figures and the decision.

        `node` is the node's number in the tree before that pass.
        """
        if self.pruned_by and self.history.trace is None:
            warn(
                "This tree's trace was not kept. It goes when a tree is recounted or edited, or is "
                "saved without full=True."
            )
        nothing = np.empty(0, int)
        return (self.history.trace or Trace(self, nothing, {}, nothing)).to_frame()

    def working(self, limit: int = 60) -> "Working":
        """The last pruning pass as a teacher would write it, in the order of its decisions.

        Parameters
        ----------
        limit : int, default=60
            The most decisions to show, or the most rounds of cost-complexity pruning.
        """
        from c45.tree.working.pruning import working

        return working(self, limit)

    @property
    def candidates(self) -> pd.DataFrame:
        """The prunings that the last pass chose from, with their estimated error rates."""
        return pd.DataFrame(self.history.candidates)

    # Figures with an item for each node.

    @property
    def node_names(self) -> tuple[str, ...] | None:
        """The name that each node was typed in with, or "". None if no node was given one."""
        return self.typed.names

    @property
    def is_leaf(self) -> Mask:
        """Whether each node is a leaf."""
        return self.shape.is_leaf

    @property
    def gain(self) -> Floats:
        """Each test's gain, as it scored during growth."""
        return self.tests.gain

    @property
    def split_info(self) -> Floats:
        """Each test's split info, as it scored during growth."""
        return self.tests.split_info

    @property
    def distribution(self) -> Floats:
        """The training cases by node and class, in an array of shape (n_nodes, n_classes)."""
        return self.counts.table

    @cached_property
    def weight(self) -> Floats:
        """The training cases at each node."""
        return self.counts.totals()

    @cached_property
    def share(self) -> Floats:
        """Each node's part of a row whose value is unknown at the test above it."""
        share = self._training_shares()
        if len(decided := np.flatnonzero(self.tests.unknown_branch >= 0)):
            share[1:][self.tests.unknown_branch[self.shape.parent[1:]] >= 0] = 0
            share[self.shape.first_child[decided] + self.tests.unknown_branch[decided]] = 1
        return share

    def _training_shares(self) -> Floats:
        """Each node's part of its parent's cases. The branches of an empty node get equal parts."""
        above = self.weight[self.shape.parent]
        equal = 1 / np.maximum(self.shape.n_children[self.shape.parent], 1)
        shares: Floats = np.divide(self.weight, above, out=equal, where=above > 0)
        return shares

    @cached_property
    def proportions(self) -> Floats:
        """The class frequencies at each node. An empty one has its parent's."""
        nodes = self._nearest_with_cases
        return self.distribution[nodes] / self.weight[nodes, None]

    @cached_property
    def probabilities(self) -> Floats:
        """What each node would predict as a leaf: its `proportions`, smoothed if the tree is."""
        method, m = self.smoothing.smoothing, self.smoothing.smoothing_weight
        if method is None:
            return self.proportions
        if method == "shrinkage":
            return self._shrunk(_SHRINKAGE_WEIGHT if m is None else m)
        # Both other methods are the m-estimate (Cestnik, 1990): (counts + m * prior) / (cases + m).
        if method == "laplace":
            nodes, n_classes = self._nearest_with_cases, len(self.schema.classes)
            m = n_classes if m is None else m
            return (self.distribution[nodes] + m / n_classes) / (self.weight[nodes, None] + m)
        m, result = _PARENT_WEIGHT if m is None else m, self.proportions.copy()
        doubt = np.divide(m, self.weight + m, out=np.ones(self.n_nodes), where=self.weight > 0)
        for level in self.shape.levels:
            below = level.children
            result[below] *= 1 - doubt[below, None]
            result[below] += doubt[below, None] * result[self.shape.parent[below]]
        return np.minimum(result, 1, out=result)  # A sum of two parts can round up.

    def _sparse_probabilities(self) -> ClassCounts | None:
        """The `probabilities` without their zeros, or None if the full table serves better."""
        if self.smoothing.smoothing is not None or self.counts.n_classes <= _FEW_CLASSES:
            return None
        nodes = self._nearest_with_cases
        return self.counts.take(nodes).divided_by(self.weight[nodes])

    def _shrunk(self, m: float) -> Floats:
        parent, own = self.shape.parent, self.proportions
        result = (own - own[parent]) / (1 + m / self.weight[self._nearest_with_cases[parent], None])
        result[0] = own[0]
        for level in self.shape.levels:
            result[level.children] += result[parent[level.children]]
        return result.clip(0, 1)

    @cached_property
    def prediction(self) -> NDArray[np.int32]:
        """Each node's likeliest class or, with costs, its cheapest. A tie goes to the first."""
        if (sparse := self._sparse_probabilities()) is not None:
            return sparse.by_node(self.decision_rule.classes)
        return self.decision_rule.classes(self.probabilities)

    @cached_property
    def errors(self) -> Floats:
        """The training cases that each node would misclassify as a leaf."""
        labels = self.label if self._follows_majority else self.prediction
        return np.maximum(self.weight - self.counts.weight_of(labels), 0)

    @cached_property
    def price(self) -> Floats | float:
        """The mean cost of an error at each node, where the cheapest error costs 1.

        A node with no errors has the mean for its class over all the training cases.
        """
        if self.cost_matrix is None:
            return 1.0
        return self.decision_rule.class_chooser().prices(self.distribution, self.prediction)

    @cached_property
    def loss(self) -> Floats:
        """What each node would cost in training as a leaf: the figure that pruning weighs."""
        return self.errors * self.price

    def impurity_decrease(self, criterion: str = "gain") -> Floats:
        """At each test, the fall in weight times the criterion's impurity. Entropy is in bits."""
        measure = _core.Impurity[CRITERIA[criterion].impurity]
        impurity = self.counts.by_node(lambda table: _core.impurities(table, measure))
        fall = impurity - self.shape.sum_over_children(impurity)
        return np.where(self.is_leaf, 0, np.maximum(fall, 0))

    @property
    def feature_importances(self) -> Floats:
        """Each column's share of the fall in impurity from the root to the leaves."""
        inner = self.shape.inner
        fall = self.impurity_decrease(self.growth.criterion if self.growth else "gain")[inner]
        totals = np.bincount(self.tests.attribute[inner], fall, len(self.schema.attributes))
        return totals / (totals.sum() or 1.0)

    # One node.

    def test(self, node: int) -> Test:
        """The test at a node that is not a leaf."""
        if (test := self._tests_made.get(node)) is None:
            test = self._tests_made[node] = self.tests.at(node, self.schema.attributes)
        return test

    @cached_property
    def _tests_made(self) -> dict[int, Test]:
        """Printing and exporting ask for a node's test once for each of its branches."""
        return {}

    def condition(self, node: int) -> Condition:
        """What a case must meet to pass from a node's parent to the node."""
        return self.test(self.shape.parent.item(node)).condition(self.shape.branch(node))

    def conditions(self, node: int) -> list[Condition]:
        """The conditions on the way from the root to a node.

        Parameters
        ----------
        node : int
            The node's number.
        """
        return [self.condition(step) for step in self.shape.path(self.shape.check(node))[1:]]

    def find(self, *conditions: str) -> int:
        """The number of the node that some conditions lead to.

        Parameters
        ----------
        *conditions : str
            One for each test from the root down, as printed or drawn: `"outlook = sunny"`,
            `"humidity <= 75"`. Spaces may be left out.
        """
        return text.find(self, conditions)

    def why_leaf(self, node: int = 0) -> str:
        """The rule that stopped growth at a leaf, or the pass that cut it, with any remedy.

        Parameters
        ----------
        node : int, default=0
            The leaf's number, as `find` or `apply` gives it.
        """
        return explanation.why_leaf(self, self.shape.check(node))

    def soft_range(self, node: int) -> tuple[float, float] | None:
        """The values between which a node's threshold divides a row, if it is soft."""
        low, high = (0, 0) if self.tests.soft is None else self.tests.soft[node].tolist()
        return (low, high) if low < high else None

    # Rows. `predict` and `predict_proba` come from `Predictor`.

    def apply(self, X: Any, *, n_jobs: int | None = None) -> Indices:
        """The leaf at which each row ends.

        Parameters
        ----------
        X, n_jobs
            As in `predict`.

        Returns
        -------
        ndarray of int
            A node for each row. A row that reaches several leaves gets the one with most of it.
        """
        return self._leaves(self._encode(X), n_jobs)

    def segments(
        self,
        X: Any = None,
        y: Any = None,
        sample_weight: Any = None,
        *,
        event: Any = None,
        weight_kind: str = "auto",
    ) -> pd.DataFrame:
        """A row for each leaf, with its rule in plain words and how often the event happens there.

        Parameters
        ----------
        X, y, sample_weight : optional
            The rows to describe. Each counts in the leaf that `apply` gives. Without them, the
            figures are the tree's own counts, in which a divided row is in several leaves.
        event : optional
            The class of interest. By default it is the rarer of two classes or, among more, the
            class that each leaf predicts.
        weight_kind : str, default="auto"
            As in `C45Classifier`. It changes only the intervals.

        Returns
        -------
        DataFrame
            By `leaf`, with the highest training rate first: `rule`, `prediction`, `event` and the
            model's `probability` of it; `rows`, `events` and their `rate`, with Wilson's 95%
            interval from `rate_low` to `rate_high`; `lift`; and the `cumulative_share` of the rows
            and `cumulative_gain` of the events. Weighted rows have `weight` and `event_weight` in
            place of `events`, and the other figures follow those. Class weights are left out of
            every count. With `X`, the training figures follow, as `training_rows` and so on.

        Examples
        --------
        >>> tree = Tree.from_text("age <= 30: no (8/2)\\nage > 30: yes (2)")
        >>> tree.segments()[["rule", "rows", "rate", "lift"]].to_numpy().tolist()
        [['age is over 30', 2, 1.0, 2.5], ['age is at most 30', 8, 0.25, 0.625]]
        """
        if (X is None) != (y is None) or (X is None and sample_weight is not None):
            raise InputError("Segments of other rows need both X and y. Pass both, or neither.")
        census = segments.Census
        other = None if X is None else census.of_rows(self, X, y, sample_weight, weight_kind)
        return segments.segment_table(self, event, census.of_training(self), other)

    def decision_path(self, X: Any) -> "csr_matrix":
        """The share of each row that passes through each node.

        Parameters
        ----------
        X : table
            As in `predict`.

        Returns
        -------
        scipy.sparse.csr_matrix
            Rows by nodes. A row that does not divide has a 1 at each node on its path.
        """
        return routing.path_shares(self, self._encode(X))

    def explain(self, row: Any) -> explanation.Explanation:
        """The tests that one row meets, its share in each leaf, and the probabilities that follow.

        Parameters
        ----------
        row : dict, Series, list of values or table of one row
            For many rows, use `decision_path`.
        """
        return explanation.explain(self, row)

    def _shapley_terms(self) -> tuple[Term, ...]:
        require_class_counts(self, "A Shapley value")
        return (Term(self, self.probabilities),)

    @cached_property
    def decision_rule(self) -> DecisionRule:
        """How a class is chosen from probabilities, with this tree's costs and order of ties."""
        return DecisionRule(self.schema.class_order, self.cost_matrix)

    @cached_property
    def tested_columns(self) -> frozenset[str]:
        """The names of the columns that some node tests."""
        positions = np.unique(self.tests.attribute[self.shape.inner])
        return frozenset(self.schema.names[position] for position in positions)

    def _classify(self, columns: Columns, n_jobs: int | None = None) -> NDArray[np.int32]:
        classes = np.empty(len(columns[0]), np.int32)
        routing.route(self, columns, n_jobs, predictions=classes)
        return classes

    def _leaves(self, columns: Columns, n_jobs: int | None = None) -> Indices:
        leaves = np.empty(len(columns[0]), np.int32)
        routing.route(self, columns, n_jobs, leaves=leaves)
        return leaves.astype(np.intp)

    def _estimate(self, columns: Columns, n_jobs: int | None = None) -> Floats:
        require_class_counts(self, "A probability")
        probabilities = np.empty((len(columns[0]), len(self.schema.classes)))
        routing.route(self, columns, n_jobs, probabilities=probabilities)
        return probabilities

    @property
    def _size(self) -> tuple[int, int]:
        return self.n_nodes, self.n_leaves

    @cached_property
    def _router(self) -> _core.Router:
        """The kernel's copy of the tests."""
        return _core.Router(self)

    @property
    def _follows_majority(self) -> bool:
        """Whether the counts alone settle each node's class."""
        return self.smoothing.smoothing is None and self.cost_matrix is None

    @cached_property
    def _nearest_with_cases(self) -> Indices:
        """Each node itself or, if it is empty, the first node above it that is not."""
        nodes = np.arange(self.n_nodes)
        empty = np.flatnonzero(self.weight == 0)
        nodes[empty] = self.shape.parent[empty]
        while len(empty):  # Each round doubles the distance covered.
            nodes[empty] = nodes[nodes[empty]]
            empty = empty[self.weight[nodes[empty]] == 0]
        return nodes

    def __str__(self) -> str:
        return text.indented_text(self)

    def _repr_svg_(self) -> str:
        from c45.tree.picture.svg import picture  # Late, because most programs draw nothing.

        return picture(self)

    def __repr__(self) -> str:
        return f"<Tree: {self.n_nodes} nodes, {self.n_leaves} leaves, depth {self.depth}>"
