"""The base of the methods that judge a tree on rows it was not grown on."""

from dataclasses import dataclass, field

from c45.checks import check_fraction
from c45.pruning.base import Pruner, required
from c45.schema import Cases
from c45.tree import Evidence


@dataclass(frozen=True)
class HoldoutPruner(Pruner):
    holdout_share: float = field(default=1 / 3, kw_only=True)

    def __post_init__(self) -> None:
        check_fraction("holdout_share", self.holdout_share)

    @property
    def share_to_hold_out(self) -> float | None:
        return self.holdout_share

    def holdout(self, evidence: Evidence) -> Cases:
        return required(
            evidence.holdout,
            f"{type(self).__name__} needs rows that the tree was not grown on. "
            "Pass holdout=(X, y).",
        )
