"""One division of a data set, and the work on it that learners can share."""

import pickle
from collections.abc import Callable, Hashable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from c45.comparison.data import DataSet
from c45.comparison.foreign import Form, as_numbers, table_forms, weight_argument, with_weight_kind
from c45.estimators import C45Classifier, Classifier, ID3Classifier, TreeClassifier
from c45.estimators.base import options_of
from c45.evaluation import Rows
from c45.growth import grow
from c45.learning import learn
from c45.options import GrowthOptions
from c45.pruning import make_pruner
from c45.schema import Cases, Columns, Copies, encode_rows
from c45.schema.costs import labelled_costs, read_costs

Result = TypeVar("Result")


class Fitted(NamedTuple):
    model: Any
    seconds: float
    predictions: NDArray[Any]
    test_table: Callable[[], Any]  # As this model takes it. Made only if a metric asks.


@dataclass(eq=False)
class Fold:
    data: DataSet
    held: Copies
    _done: dict[Hashable, tuple[Any, float]] = field(default_factory=dict)

    @cached_property
    def train(self) -> Rows:
        return self.data.rows.without(self.held)

    @cached_property
    def test(self) -> Rows:
        return self.data.rows.drawn(self.held)

    def fit(self, learner: Any) -> Fitted:
        """Fit a copy of the learner on the training rows, and classify the test rows."""
        if isinstance(learner, Classifier) and learner.cost_matrix is not None:
            learner = copy(learner)  # Its costs are for all the classes, and a fold may lack one.
            learner.cost_matrix = labelled_costs(learner.cost_matrix, self.data.classes.tolist())
        if self.data.rows.weights is not None:
            learner = with_weight_kind(learner, self.data.rows.weight_kind)
        plain = type(learner) in (C45Classifier, ID3Classifier)  # A subclass may do anything.
        if plain and isinstance(learner.random_state, int):
            return self._fit_tree(learner)
        return self._fit_other(learner)

    def _fit_tree(self, learner: TreeClassifier) -> Fitted:
        """Learners that grow alike on the same rows share the tree, and each is charged for it."""
        growth = options_of(learner, GrowthOptions)
        pruner = make_pruner(learner.pruning)
        cases, test = self._encoded(
            learner.categorical_features, learner.class_weight, learner.weight_kind
        )
        share = pruner and pruner.share_to_hold_out
        key = id(cases), pickle.dumps(learner.cost_matrix), growth, share, learner.random_state
        if learner.cost_matrix is not None:
            costs = read_costs(learner.cost_matrix, cases.schema.classes.tolist())
            cases = replace(cases, cost_matrix=costs)
        model, start = copy(learner), perf_counter()
        seconds = self._done[key][1] if key in self._done else 0
        model.unpruned_tree_, model.tree_ = learn(
            cases,
            growth,
            pruner,
            n_jobs=learner.n_jobs,
            random_state=learner.random_state,
            grow=lambda *arguments: self._once(key, lambda: grow(*arguments))[0],
        )
        seconds += perf_counter() - start
        predictions = cases.schema.classes[model.tree_.classify(test)]
        return Fitted(model, seconds, predictions, lambda: self.test.X)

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
            encoded = self._encoded(None, None, self.data.rows.weight_kind)
            train, test = as_numbers(*encoded, fill_gaps=form == "numbers without gaps")
            y = np.array(self.train.y)
        model, weights = clone(learner), self.train.weights
        weighted = {} if weights is None else {weight_argument(model): weights.copy()}
        start = perf_counter()
        model.fit(train, y, **weighted)
        seconds = perf_counter() - start
        return Fitted(model, seconds, np.ravel(model.predict(copy(test))), lambda: copy(test))

    def _encoded(self, kinds: Any, class_weight: Any, weight_kind: str) -> tuple[Cases, Columns]:
        def encode() -> tuple[Cases, Columns]:
            if kinds is None and class_weight is None and (both := self.data.divided(self.held)):
                return both
            cases = self.train.encoded(
                categorical_features=kinds, class_weight=class_weight, weight_kind=weight_kind
            )
            return cases, encode_rows(cases.schema, self.test.X)

        return self._once(pickle.dumps((kinds, class_weight, weight_kind)), encode)[0]

    def _once(self, key: Hashable, work: Callable[[], Result]) -> tuple[Result, float]:
        """The result of some work, and the seconds that it took when it was first done."""
        if key not in self._done:
            start = perf_counter()
            self._done[key] = work(), perf_counter() - start
        return self._done[key]
