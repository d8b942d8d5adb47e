"""What a benchmark needs from a learner."""

import os
from abc import ABC, abstractmethod

import pandas as pd

from benchmarks.tables import Table


class AbsentError(Exception):
    """The learner is not installed."""


class Learner(ABC):
    """Making one puts the tables in the form it likes best. That work is never timed."""

    def __init__(self, train: Table, test: Table) -> None:
        self.train, self.test = train, test

    @property
    def pid(self) -> int:
        """The process that does the fitting."""
        return os.getpid()

    @abstractmethod
    def timed_fit(self) -> float:
        """Fit, and return the seconds it took."""

    @abstractmethod
    def leaves(self) -> int: ...

    @abstractmethod
    def test_error(self) -> float: ...


def coded(X: pd.DataFrame) -> pd.DataFrame:
    """The frame with each category replaced by its number, and NaN where unknown."""
    names = X.select_dtypes("category").columns
    return X.assign(**{name: X[name].cat.codes.where(X[name].notna()) for name in names})
