"""What all pruning methods have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from c45.checks import check_choice
from c45.tree import Evidence, Tree


@dataclass(frozen=True)
class Pruner(ABC):
    """A pruning method with its settings. Its docstring gives the formula and the source."""

    @abstractmethod
    def prune(self, tree: Tree, evidence: Evidence) -> Tree:
        """Call this through `Tree.prune`, which encodes the rows."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, as scikit-learn's `clone` and searches read them."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def with_params(self, **changes: Any) -> Self:
        """A copy with some settings changed."""
        for name in changes:
            check_choice(f"{type(self).__name__} setting", name, self.get_params())
        return replace(self, **changes)
