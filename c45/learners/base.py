"""What every learner has: a name, its options and `fit`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from c45.options.data import DataOptions
from c45.options.declaration import Allowed, option

if TYPE_CHECKING:
    from c45.schema import Cases
    from c45.tree import Predictor

LEARNERS: dict[str, type[Learner]] = {}


def seed_option(use: str) -> Any:
    return option(0, Allowed("a whole number or a random generator"), f"The seed for {use}.")


@dataclass(frozen=True, kw_only=True)
class Learner(DataOptions, ABC):
    """A way to learn a model. Its fields are its estimator's options, and the command's flags.

    The first line of a subclass's docstring is its help in the command.
    """

    name: ClassVar[str]  # As in `c45 fit --NAME` and `c45 compare -l NAME`.
    estimator: ClassVar[str]  # The class in `c45.estimators`, as model files name it.
    stages: ClassVar[tuple[str, ...]]  # The attributes in which the estimator keeps its models.
    command: ClassVar[str] = "fit"  # The subcommand of `c45` that runs it.
    flag_sets: ClassVar[str | None] = None  # The option, if any, that `--NAME` takes a value for.
    also_takes: ClassVar[tuple[str, ...]] = ()  # Flags, beyond its options, for `from_settings`.

    n_jobs: int | None = option(
        None,
        Allowed("a whole number"),
        "The number of threads, or -1 for all cores. The model does not depend on it.",
    )

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            LEARNERS[cls.name] = cls

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> Self:
        """The learner with the settings that were typed for it in a command."""
        return cls.from_names(cls.name, settings)

    def encode(self, X: Any, y: Any, sample_weight: Any = None) -> Cases:
        """Check a table and its classes, and turn them into the cases that `fit` takes."""
        from c45.schema import encode_training

        costs = getattr(self, "cost_matrix", None)
        return encode_training(
            X, y, sample_weight, cost_matrix=costs, **vars(self.group(DataOptions))
        )

    @abstractmethod
    def fit(self, cases: Cases) -> tuple[Predictor, ...]:
        """A model for each of `stages`. The last is the one that predicts."""

    def chosen_settings(self, model: Any) -> dict[str, Any]:
        """The settings that `fit` chose for itself, if any, as `from_settings` takes them."""
        return {}
