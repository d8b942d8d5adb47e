"""Cost-complexity pruning with alpha chosen by the bootstrap."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from c45._util.progress import tracked
from c45.options.declaration import number, option, whole
from c45.pruning.base import Pruner, required
from c45.pruning.weakest_link import moments_when_regrown, rounds, weakest_link_path
from c45.schema import Resampler
from c45.tree import Evidence, Trace, Tree
from c45.tree.working import Step

_DRAWN = 0.632  # The share of the rows that a sample holds, on average.


@dataclass(frozen=True)
class Bootstrap(Pruner):
    """The .632 bootstrap (Efron, 1983) on the cost-complexity path (after Crawford, 1989).

    A tree is grown on each of several samples drawn with replacement, pruned at each alpha, and
    scored on the rows left out. With those errors pooled, a pruning's estimated error rate is
    0.368 * training rate + 0.632 * left-out rate. A node is cut if cut_at <= the chosen alpha.
    """

    name = "bootstrap"

    n_samples: int = option(25, whole(1), "The number of samples, and so of trees grown.")
    standard_errors: float = option(
        1, number(), "Take the smallest tree within so many standard errors of the best."
    )

    def rounds(self, tree: Tree, limit: int) -> Iterator[Step]:
        return rounds(weakest_link_path(tree), limit)

    def judge(self, tree: Tree, evidence: Evidence) -> Trace:
        cases = required(evidence.train, "Bootstrap needs the training rows. Pass train=(X, y).")
        path, resampler = weakest_link_path(tree), Resampler.of(cases, evidence.random_state)
        training = path.training_moments()
        moments, n_left_out = np.zeros_like(training), 0.0
        for _ in tracked(range(self.n_samples), "Choosing alpha", self.n_samples):
            drawn, never_drawn = resampler.bootstrap()
            if not never_drawn.any():
                continue
            sample, left_out = cases.drawn(drawn), cases.drawn(never_drawn)
            moments += moments_when_regrown(path, sample, left_out, evidence.n_jobs)
            n_left_out += left_out.total_weight
        means = (1 - _DRAWN) * training / cases.total_weight + _DRAWN * moments / (n_left_out or 1)
        return path.choose(means, cases.total_weight, self.standard_errors)
