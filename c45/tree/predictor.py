"""What trees, rule sets and boosted trees all do."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45.schema import Columns, RowEncoder, Schema
from c45.schema.attribute import MOST_PUBLIC_CATEGORIES
from c45.schema.tables import as_table
from c45.tree.shape import Floats
from c45.tree.shapley import Term, for_plots, shapley_values

LEAST_PROBABILITY = 0.001  # In a log loss, which one surprise could otherwise make infinite.


class Predictor(ABC):
    """A fitted model. A subclass works on encoded columns, and this class takes any table."""

    schema: Schema

    @abstractmethod
    def _classify(self, columns: Columns, n_jobs: int | None = None) -> NDArray[np.int32]:
        """Like `predict`, from encoded columns to positions in `schema.classes`."""

    @abstractmethod
    def _estimate(self, columns: Columns, n_jobs: int | None = None) -> Floats:
        """Like `predict_proba`, from encoded columns."""

    @property
    @abstractmethod
    def feature_importances(self) -> Floats:
        """Each column's share in the decisions."""

    @property
    @abstractmethod
    def tested_columns(self) -> frozenset[str]:
        """The names of the columns that predictions depend on."""

    @property
    @abstractmethod
    def _size(self) -> tuple[int, int]:
        """The nodes and the leaves, or what counts as those when models are compared."""

    @abstractmethod
    def _shapley_terms(self) -> tuple[Term, ...]:
        """The trees whose outputs add up to what `shap_values` explains."""

    def predict(self, X: Any, *, n_jobs: int | None = None) -> NDArray[Any]:
        """The class of each row. A tie goes to the class declared first.

        Parameters
        ----------
        X : table
            A pandas, polars or Arrow table, an array or a list of rows. Columns are matched by
            name if they have names.
        n_jobs : int, optional
            The number of threads.
        """
        return self.schema.classes.take(self._classify(self._encode(X), n_jobs))

    def predict_proba(self, X: Any, *, n_jobs: int | None = None) -> Floats:
        """The probability of each class for each row.

        Parameters
        ----------
        X, n_jobs
            As in `predict`.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            The classes are in the order of `schema.classes`.
        """
        return self._estimate(self._encode(X), n_jobs)

    def shap_values(self, X: Any, *, n_jobs: int | None = None) -> Floats:
        """Each column's exact Shapley value, for each row and class.

        The worth of a set of columns is the prediction when the tests on all other columns are
        blended by training weight. With `shap_base_values`, a row's values add up to a tree's
        `predict_proba`, or to a committee's `raw_scores`. A rule set has none.

        Parameters
        ----------
        X, n_jobs
            As in `predict`.

        Returns
        -------
        ndarray of shape (n_rows, n_columns, n_classes)
            Columns are in the order of training, and classes in that of `schema.classes`.
        """
        return shapley_values(self._terms, self.schema, self._encode(X), n_jobs)

    def shap_base_values(self) -> Floats:
        """By class, what `shap_values` start from: the prediction with every test blended."""
        base: Floats = np.sum([term.base_values for term in self._terms], axis=0)
        return base

    def shap_explanation(self, X: Any, *, n_jobs: int | None = None) -> Any:
        """`shap_values` with their base, names and data, for the plots of the `shap` package.

        Parameters
        ----------
        X, n_jobs
            As in `predict`.

        Returns
        -------
        shap.Explanation
            Rows by columns by classes. A plot takes one class, such as `[:, :, "yes"]`.
            Categories are printed by name, and coloured by their position in the column's list.
        """
        columns = self._encode(X)
        values = shapley_values(self._terms, self.schema, columns, n_jobs)
        return for_plots(values, self.shap_base_values(), self.schema, columns)

    @cached_property
    def _terms(self) -> tuple[Term, ...]:
        return self._shapley_terms()

    @cached_property
    def _watched_columns(self) -> frozenset[str]:
        """The columns in which an unseen category gets a warning. Untested names get none."""
        few = (
            a.name for a in self.schema.attributes if 1 < len(a.values) <= MOST_PUBLIC_CATEGORIES
        )
        return self.tested_columns.union(few)

    @cached_property
    def _encoder(self) -> RowEncoder:
        return RowEncoder(self.schema, self._watched_columns)

    def _encode(self, X: Any) -> Columns:
        """Rows in the form that `_classify` and `_estimate` take."""
        if self.schema.attributes:
            return self._encoder(X)
        return np.zeros((1, as_table(X).n_rows))  # A typed-in leaf. The kernel needs a column.
