"""One division of a data set, and the work on it that learners can share."""

import pickle
from collections.abc import Callable, Hashable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from c45.comparison.data import DataSet
from c45.comparison.foreign import Form, as_numbers, table_forms, weight_argument, with_weight_kind
from c45.comparison.optimal import is_optimal
from c45.errors import InputError
from c45.estimators.base import Classifier
from c45.growth import grow
from c45.learners import TreeLearner
from c45.options.data import DataOptions
from c45.options.growth import GrowthOptions
from c45.pruning import make_pruner
from c45.schema import Cases, Columns, Copies, encode_cases, encode_rows
from c45.schema.costs import labelled_costs, read_costs
from c45.schema.rows import Rows

Result = TypeVar("Result")


class Fitted(NamedTuple):
    model: Any
    seconds: float
    predictions: NDArray[Any]
    test_table: Callable[[], Any]  # As this model takes it. Made only if a metric asks.


@dataclass(eq=False)
class Fold:
    data: DataSet
    held: Copies  # To test on.
    spared: Copies | int = 0  # Neither learned from nor tested on. They include `pruning`.
    pruning: Copies | None = None
    _done: dict[Hashable, tuple[Any, float]] = field(default_factory=dict)

    @classmethod
    def of(cls, data: DataSet, train: Copies, test: Copies, pruning: Copies | None) -> "Fold":
        spared = data.copies - test - (train if pruning is None else train - pruning)
        return cls(data, test, spared if spared.any() or pruning is not None else 0, pruning)

    @cached_property
    def train(self) -> Rows:
        return self.data.rows.without(self.held + self.spared)

    @cached_property
    def test(self) -> Rows:
        return self.data.rows.drawn(self.held)

    def fit(self, learner: Any) -> Fitted:
        """Fit a copy of the learner on the training rows, and classify the test rows."""
        if self.data.rows.weights is not None:
            learner = with_weight_kind(learner, self.data.rows.weight_kind)
        if not isinstance(learner, Classifier):
            return self._fit_other(learner)
        learner = copy(learner)
        if (costs := getattr(learner, "cost_matrix", None)) is not None:
            # Its costs are for all the classes, and a fold may lack one.
            learner.cost_matrix = labelled_costs(costs, self.data.classes.tolist())
        is_ours = type(learner).__module__.startswith("c45.")  # A subclass may do anything.
        if is_ours and isinstance(getattr(learner, "random_state", 0), int):
            return self._fit_ours(learner)
        if hasattr(learner, "categorical_features"):
            learner.categorical_features = self.train.kinds_with(learner.categorical_features)
        return self._fit_other(learner)

    def _fit_ours(self, model: Classifier[Any]) -> Fitted:
        """Learners share the encoded cases and, if they grow alike, the tree and its time."""
        learner = model._learner()
        cases, test = self._encoded(learner.group(DataOptions))
        sharing: dict[str, Any] = {}
        seconds, costs = 0.0, getattr(learner, "cost_matrix", None)
        if isinstance(learner, TreeLearner):
            pruner = make_pruner(learner.pruning)
            sharing["holdout"] = holdout = self._holdout(learner, cases)
            share = pruner.share_to_hold_out if pruner and holdout is None else None
            same_cases = id(cases), pickle.dumps(costs), share and (share, learner.random_state)

            def shared_tree(cases: Cases, options: GrowthOptions, n_jobs: int | None) -> Any:
                nonlocal seconds
                key = same_cases, options
                seconds += self._done[key][1] if key in self._done else 0
                return self._once(key, lambda: grow(cases, options, n_jobs))[0]

            if isinstance(learner.criterion, Hashable):
                sharing["grow"] = shared_tree
        if costs is not None:
            cases = replace(cases, cost_matrix=read_costs(costs, cases.schema.classes.tolist()))
        start = perf_counter()
        model._keep_fitted(learner.fit(cases, **sharing))
        seconds += perf_counter() - start
        predictions = cases.schema.classes[model._predictor._classify(test)]
        return Fitted(model, seconds, predictions, lambda: self.test.X)

    def _pruning_rows(self, learner: Any) -> Rows | None:
        """The pruning set, if there is one and the learner's method has a use for it."""
        pruner = make_pruner(getattr(learner, "pruning", None))
        if self.pruning is None or not (pruner and pruner.uses_holdout):
            return None
        if not self.pruning.any():
            raise InputError("There are too few training rows to spare a pruning set.")
        return self._once("pruning rows", partial(self.data.rows.drawn, self.pruning))[0]

    def _holdout(self, learner: TreeLearner, cases: Cases) -> Cases | None:
        """The cases that the learner is to prune on, unless it is left to find its own."""
        if is_optimal(learner):  # The error that it must make least knows no class weights.
            rows, class_weight = self.test, None
        elif (pruning := self._pruning_rows(learner)) is not None:
            rows, class_weight = pruning, cases.class_weight
        else:
            return None
        X, y, weights = rows
        encode = partial(encode_cases, cases.schema, X, y, weights, class_weight, rows.weight_kind)
        return self._once((id(cases), id(rows)), encode)[0]

    def _fit_other(self, learner: Any) -> Fitted:
        """If the learner refuses one form of the table, it gets the next."""
        *forms, last = table_forms(learner)
        for form in forms:
            with suppress(ValueError, TypeError):
                return self._fit_in_form(learner, form)
        return self._fit_in_form(learner, last)

    def _fit_in_form(self, learner: Any, form: Form) -> Fitted:
        train: Any
        test: Any
        y: Any
        if form == "as given":  # Its classes keep their declared order, which breaks ties.
            train, test, y = self.train.X.copy(), self.test.X.copy(), self.train.y.copy()
        else:
            encoded = self._encoded(DataOptions(weight_kind=self.data.rows.weight_kind))
            train, test = as_numbers(*encoded, fill_gaps=form == "numbers without gaps")
            y = np.array(self.train.y)
        model, weights = clone(learner), self.train.weights
        extras: dict[str, Any] = {} if weights is None else {weight_argument(model): weights.copy()}
        takes_holdout = isinstance(model, Classifier) and has_fit_parameter(model, "holdout")
        if takes_holdout and not is_optimal(model) and (rows := self._pruning_rows(model)):
            extras["holdout"] = tuple(rows)
        start = perf_counter()
        model.fit(train, y, **extras)
        seconds = perf_counter() - start
        return Fitted(model, seconds, np.ravel(model.predict(copy(test))), lambda: copy(test))

    def _encoded(self, options: DataOptions) -> tuple[Cases, Columns]:
        def encode() -> tuple[Cases, Columns]:
            if options.changed().keys() <= {"weight_kind"} and (
                both := self.data.divided(self.held, self.spared)
            ):
                return both
            cases = self.train.encoded(**vars(options))
            return cases, encode_rows(cases.schema, self.test.X)

        return self._once(pickle.dumps(vars(options)), encode)[0]

    def _once(self, key: Hashable, work: Callable[[], Result]) -> tuple[Result, float]:
        """The result of some work, and the seconds that it took when it was first done."""
        if key not in self._done:
            start = perf_counter()
            self._done[key] = work(), perf_counter() - start
        return self._done[key]
