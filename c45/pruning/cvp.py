"""Critical-value pruning."""

import math
from dataclasses import dataclass

import numpy as np

from c45 import _core
from c45.options.declaration import number, one_of, option
from c45.options.growth import CRITERIA
from c45.pruning.base import HoldoutPruner
from c45.pruning.nested import NestedPrunings
from c45.pruning.sweeps import no_more
from c45.tree import Evidence, Floats, Trace, Tree


@dataclass(frozen=True)
class CVP(HoldoutPruner):
    """Critical-value pruning (Mingers, 1987).

    Each test has a score, by default G = 2 * n * gain with the gain in nats, which is roughly
    chi-square distributed. A node is cut if its score and all those under it are below the
    critical value; cut_at is the highest of them. With no critical value, a hold-out set chooses
    highest_cut, and a node is cut if cut_at <= highest_cut.
    """

    name = "cvp"

    critical_value: float | None = option(
        None, number(), "Without it, the pruning with the fewest errors on a hold-out set is taken."
    )
    score: str = option(
        "G",
        one_of(["G", "gain", "gain_ratio"]),
        "The gain is as it was during growth, so a threshold test has paid for its choice of cuts.",
    )

    @property
    def share_to_hold_out(self) -> float | None:
        return self.holdout_share if self.critical_value is None else None

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        score = self._scores(tree)
        cut_at = score.copy()
        for level in reversed(tree.shape.levels):
            below = np.maximum.reduceat(cut_at[level.children], level.offsets)
            cut_at[level.inner] = np.maximum(score[level.inner], below)
        if self.critical_value is None:
            prunings = NestedPrunings(tree, "highest_cut", cut_at, score=score)
            return prunings.choose_on(self.holdout(evidence), standard_errors=0)
        critical = np.full(tree.n_nodes, self.critical_value)
        figures = {"score": score, "cut_at": cut_at, "critical_value": critical}
        return Trace.of(tree, tree.shape.inner_from_below, ~no_more(critical, cut_at), figures)

    def _scores(self, tree: Tree) -> Floats:
        gain = tree.gain
        if tree.growth is not None and CRITERIA[tree.growth.criterion].impurity != "ENTROPY":
            gain = tree.impurity_decrease() / np.maximum(tree.weight, _core.TIE_TOLERANCE)
        gain = gain * (gain > _core.TIE_TOLERANCE)
        if self.score == "gain_ratio":
            return gain / np.maximum(tree.split_info, _core.TIE_TOLERANCE)
        return 2 * math.log(2) * tree.weight * gain if self.score == "G" else gain
