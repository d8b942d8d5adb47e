"""The optimally pruned tree, a yardstick for the pruning methods."""

from dataclasses import dataclass

from c45.pruning import REP, Pruner
from c45.pruning.base import required
from c45.tree import Evidence, Trace, Tree


@dataclass(frozen=True)
class Optimal(Pruner):
    """The optimally pruned tree (Esposito, Malerba and Semeraro, 1997), a baseline for `compare`.

    It is the smallest of the prunings with the fewest errors on the test rows, which reduced-error
    pruning finds if it is given those rows. Its error is a yardstick, and no estimate.
    """

    @property
    def uses_holdout(self) -> bool:
        return True

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        required(
            evidence.holdout,
            "Optimal needs the test rows. Give compare a plain C45Classifier(pruning=Optimal()) "
            "whose seed is a number, or pass holdout=(X, y).",
        )
        return REP().judge(tree, evidence)


def is_optimal(learner: object) -> bool:
    return isinstance(getattr(learner, "pruning", None), Optimal)
