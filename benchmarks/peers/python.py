"""Learners that are Python packages. Each is imported only in the process that measures it."""

from abc import abstractmethod
from contextlib import suppress
from importlib import import_module
from time import perf_counter, process_time
from timeit import timeit
from typing import Any, ClassVar
from warnings import catch_warnings

import numpy as np
import pandas as pd

from benchmarks.peers.learner import AbsentError, Learner, coded
from benchmarks.tables import Table

WARM_UP_ROWS = 100


class PythonLearner(Learner):
    package: ClassVar[str]
    clock = staticmethod(perf_counter)

    def __init__(self, train: Table, test: Table, **options: Any) -> None:
        super().__init__(train, test)
        try:
            self.library = import_module(self.package)
        except ModuleNotFoundError as error:
            raise AbsentError from error
        self.options = options
        # A first small fit keeps lazy imports out of the time and the memory.
        sample = np.r_[:WARM_UP_ROWS, np.argmax(train.y != train.y[0])] % len(train.y)
        with catch_warnings(action="ignore"), suppress(ValueError):  # So few rows may look odd.
            self.fit(self.prepare(train.take(sample)))
        self.prepared = self.prepare(train)

    def prepare(self, table: Table) -> Any:
        return table

    @abstractmethod
    def fit(self, prepared: Any) -> Any: ...

    def timed_fit(self) -> float:
        def fit() -> None:
            self.model = self.fit(self.prepared)

        return timeit(fit, timer=self.clock, number=1)

    def test_error(self) -> float:
        return float(np.mean(self.predict(self.prepare(self.test)) != self.test.y))

    def predict(self, prepared: Any) -> Any:
        return self.model.predict(prepared.X)


class C45(PythonLearner):
    """The whole default `fit` on the frame as it is: encoding, growing and pruning."""

    package = "c45"

    def fit(self, prepared: Table) -> Any:
        X, y, weights = prepared
        return self.library.C45Classifier(**self.options).fit(X, y, sample_weight=weights)

    def leaves(self) -> int:
        return int(self.model.tree_.n_leaves)


class C45Rules(C45):
    """Encoding, growing and making rules, which count as leaves, in processor seconds."""

    clock = staticmethod(process_time)

    def fit(self, prepared: Table) -> Any:
        return self.library.C45RulesClassifier(**self.options).fit(*prepared)

    def leaves(self) -> int:
        return len(self.model.rules_)


def scikit_learn_tree() -> Any:
    """The settings that come nearest to C4.5's."""
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)


class ScikitLearn(PythonLearner):
    """Unpruned, with categories as numbers."""

    package = "sklearn.tree"

    def prepare(self, table: Table) -> Table:
        return table._replace(X=coded(table.X))

    def fit(self, prepared: Table) -> Any:
        X, y, weights = prepared
        return scikit_learn_tree().fit(X, y, sample_weight=weights)

    def leaves(self) -> int:
        return int(self.model.get_n_leaves())


class YDF(PythonLearner):
    """CART without its depth limit. It imputes unknowns, and prunes on a tenth of the rows."""

    package = "ydf"

    def prepare(self, table: Table) -> dict[str, Any]:
        columns = {str(name): self.native(column) for name, column in table.X.items()}
        weights = {} if table.weights is None else {"case weight": table.weights}
        return columns | weights | {"class label": table.y}

    @staticmethod
    def native(column: pd.Series) -> Any:
        if column.dtype != "category":
            return column.to_numpy(np.float32)
        # The code of an unknown, -1, picks the empty name, which is how YDF writes unknown.
        names = [f"v{code}" for code in range(len(column.cat.categories))]
        return np.array([*names, ""], dtype=bytes)[column.cat.codes]

    def fit(self, prepared: dict[str, Any]) -> Any:
        learner = self.library.CartLearner(
            label="class label",
            weights="case weight" if "case weight" in prepared else None,
            max_depth=-1,
            min_examples=2,
            num_threads=1,
        )
        return learner.train(prepared, verbose=0)

    def leaves(self) -> int:
        return int(self.model.num_nodes() + 1) // 2

    def predict(self, prepared: dict[str, Any]) -> Any:
        return self.model.predict_class(prepared).astype(int)


class LightGBM(PythonLearner):
    """One binned tree, so not exact. It has one output, so it learns odd classes against even."""

    package = "lightgbm"

    def fit(self, prepared: Table) -> Any:
        X, y, weights = prepared
        settings = {
            "objective": "binary",
            "num_leaves": 1024,
            "min_data_in_leaf": 2,
            "learning_rate": 1,
            "force_col_wise": True,  # Skips the trial of both layouts.
            "num_threads": 1,
            "verbosity": -1,
        }
        rows = self.library.Dataset(X, y % 2, weight=weights)
        return self.library.train(settings, rows, num_boost_round=1)

    def leaves(self) -> int:
        return int(self.model.dump_model()["tree_info"][0]["num_leaves"])

    def predict(self, prepared: Table) -> Any:
        return self.model.predict(prepared.X) > 0.5

    def test_error(self) -> float:
        return super().test_error() if self.train.y.max() < 2 else np.nan
