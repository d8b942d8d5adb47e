"""Cost-complexity pruning, by errors or by the loss of the probabilities."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from c45._util.progress import tracked
from c45.options.declaration import fraction, number, option, whole
from c45.pruning.base import Pruner, required
from c45.pruning.losses import impurity_option
from c45.pruning.weakest_link import moments_when_regrown, rounds, weakest_link_path
from c45.schema import Resampler
from c45.tree import Evidence, Trace, Tree
from c45.tree.working import Step

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class CCP(Pruner):
    """Cost-complexity pruning (Breiman, Friedman, Olshen and Stone, 1984, chapter 3).

    A tree costs R + alpha * leaves, where R is its training errors over all N training cases.
    Cutting a node adds g = (R as a leaf - R of its subtree) / (leaves - 1) for each leaf saved.
    The nodes of least g go first, g is worked out again, and so on; cut_at is the alpha at which
    a node goes. It is cut if cut_at <= alpha.
    """

    name = "ccp"
    reads_only_errors = True

    alpha: float | None = option(
        None,
        number(),
        "Without it, alpha is chosen on the hold-out set if there is one, else by "
        "cross-validation.",
    )
    folds: int = option(10, whole(2), "For cross-validation.")
    standard_errors: float | None = option(
        None,
        number(),
        "Take the smallest tree within so many standard errors of the best. The default is 1 "
        "for `CCP` with cross-validation, and otherwise 0.",
    )
    holdout_share: float | None = option(
        None, fraction(), "Have `fit` hold out this share of the rows in place of cross-validating."
    )
    impurity: str | None = impurity_option()
    _standard_errors_in_folds: ClassVar[float] = 1

    @property
    def share_to_hold_out(self) -> float | None:
        return self.holdout_share if self.alpha is None else None

    @property
    def uses_holdout(self) -> bool:
        return self.alpha is None

    def path(self, tree: Tree) -> "pd.DataFrame":
        """The best pruning from each `alpha` on: its `leaves`, training `errors` and any `cost`."""
        import pandas as pd

        self._check_counts(tree)
        return pd.DataFrame(weakest_link_path(tree, self.impurity).table())

    def rounds(self, tree: Tree, limit: int) -> Iterator[Step]:
        return rounds(weakest_link_path(tree, self.impurity), limit)

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        path = weakest_link_path(tree, self.impurity)
        if self.alpha is not None:
            return path.judge(self.alpha)
        if evidence.holdout is not None:
            return path.choose_on(evidence.holdout, self.standard_errors or 0)
        cases = required(
            evidence.train,
            "CCP needs rows to choose alpha. Pass train=(X, y) to cross-validate, "
            "pass holdout=(X, y), or use CCP(alpha=...).",
        )
        if len(path.values) == 1:
            return path.judge(0)
        resampler = Resampler.of(cases, evidence.random_state)
        n_folds = min(self.folds, resampler.n_copies)
        moments = np.sum(
            [
                moments_when_regrown(
                    path, cases.drawn(cases.copies - held), cases.drawn(held), evidence.n_jobs
                )
                for held in tracked(resampler.folds(n_folds), "Choosing alpha", n_folds)
            ],
            axis=0,
        )
        given = self.standard_errors
        standard_errors = self._standard_errors_in_folds if given is None else given
        return path.choose(moments / cases.total_weight, cases.total_weight, standard_errors)


@dataclass(frozen=True)
class LogLoss(CCP):
    """Pruning by log loss, the logarithmic score of the probabilities (Good, 1952).

    It is cost-complexity pruning in which R is the entropy of the leaves, in bits for each
    training case, so a test that only changes the risk has its worth. Alpha is the one of least
    log loss on rows that were not learned from, with probabilities of at least 0.001. A node is
    cut if cut_at <= alpha.
    """

    name = "log_loss"
    _standard_errors_in_folds = 0

    impurity: str | None = "entropy"


@dataclass(frozen=True)
class Brier(LogLoss):
    """Pruning by the Brier score (Brier, 1950), the squared error of the probabilities.

    It is cost-complexity pruning in which R is the Gini index of the leaves. Alpha is the one of
    least Brier score on rows that were not learned from. A node is cut if cut_at <= alpha.
    """

    name = "brier"

    impurity: str | None = "gini"
