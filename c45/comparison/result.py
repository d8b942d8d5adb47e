"""What a comparison returns."""

from dataclasses import dataclass

import pandas as pd

from c45.comparison.metrics import ALWAYS, PLACE, Record
from c45.comparison.summary import Summary


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The scores of learners on shared folds. It prints as its summary."""

    scores: pd.DataFrame  # A row for each data set, learner, repeat and fold.
    failures: pd.DataFrame  # The same four columns, and the message.
    learners: list[str]
    test_to_train: dict[str, float]  # By data set: test rows per training row.
    method: str  # Such as "10 x 10-fold cross-validation".

    @classmethod
    def of(
        cls,
        records: dict[tuple[str, str, int, int], Record],
        learners: list[str],
        metrics: list[str],
        test_to_train: dict[str, float],
        method: str,
    ) -> "Comparison":
        """A figure that fails in one fold is dropped from all: the rest would be a biased few."""
        sets = list(test_to_train)
        places = sorted(records, key=lambda p: (sets.index(p[0]), learners.index(p[1]), p[2:]))
        failed = [place for place in places if "failure" in records[place]]
        figures = [*ALWAYS, *metrics]
        lost = {(*p[:2], name) for p in failed for name in figures if name not in records[p]}
        scores = pd.DataFrame(
            [
                [*p, *(None if (*p[:2], name) in lost else records[p][name] for name in figures)]
                for p in places
                if (*p[:2], "error") not in lost
            ],
            columns=[*PLACE, *figures],
        ).astype(dict.fromkeys(figures, float))
        messages = [[*place, records[place]["failure"]] for place in failed]
        failures = pd.DataFrame(messages, columns=[*PLACE, "message"])
        return cls(scores, failures, learners, test_to_train, method)

    def summary(
        self, metric: str = "error", baseline: str | None = None, alpha: float = 0.05
    ) -> Summary:
        """Means and tests at the level `alpha`, against a baseline: by default the first learner."""
        return Summary(self, metric, self.learners[0] if baseline is None else baseline, alpha)

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary().to_html()
