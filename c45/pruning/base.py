"""What all pruning methods have in common."""

import inspect
from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

from c45.checks import check_names
from c45.errors import InputError
from c45.schema import Cases
from c45.tree import Evidence, Trace, Tree


@dataclass(frozen=True)
class Pruner(ABC):
    """A pruning method with its settings. Subclasses are frozen dataclasses that define `judge`."""

    name: ClassVar[str] = ""  # For `pruning=` and `--prune`, if the method works with its defaults.

    @abstractmethod
    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        """Decide which nodes become leaves, and record why."""

    def prune(self, tree: Tree, evidence: Evidence) -> Tree:
        """Call this through `Tree.prune`, which encodes the rows. Smoothing has no say."""
        return tree.cut(self.judge(tree.smoothed(None), evidence), repr(self))

    @property
    def share_to_hold_out(self) -> float | None:
        """The share of the rows that `fit` keeps out of growth for this method."""
        return None

    @property
    def uses_holdout(self) -> bool:
        """Whether a hold-out set makes any difference to this method."""
        return self.share_to_hold_out is not None

    @classmethod
    def describe(cls) -> str:
        """The method's name, source and formula."""
        return (inspect.getdoc(cls) or cls.__name__).partition("\n\nParameters\n")[0]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, as scikit-learn's `clone` and searches read them."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def with_params(self, **changes: Any) -> Self:
        """A copy with some settings changed."""
        check_names(type(self).__name__, changes, self.get_params())
        return replace(self, **changes)


def required(cases: Cases | None, complaint: str) -> Cases:
    if cases is None:
        raise InputError(complaint)
    return cases
