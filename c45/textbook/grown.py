"""The trees of the books' tables. They are grown without scikit-learn, which is slow to import."""

from typing import Any

import pandas as pd

from c45.datasets import load
from c45.growth.scores import split_scores
from c45.learners.tree import ID3Learner, TreeLearner
from c45.textbook.exhibits import numbered


class Grown:
    """A tree with the rows that grew it."""

    def __init__(self, X: pd.DataFrame, y: "pd.Series", learner: TreeLearner) -> None:
        self.X, self.y, self.cases = X, y, learner.encode(X, y)
        self.unpruned, self.tree = learner.fit(self.cases)

    def rows(self) -> pd.DataFrame:
        """The table as the book prints it."""
        return numbered(self.X, self.y)

    def scores(self, *conditions: str, **options: Any) -> pd.DataFrame:
        """The split scores at the node that these conditions lead to."""
        node = self.unpruned.find(*conditions)
        return split_scores(self.X, self.y, tree=self.unpruned, node=node, **options)

    def thresholds(self, condition: str, attribute: str, *rules: str) -> list[str]:
        """Where each of these rules would put the threshold of a test at a node."""
        found = (self.scores(condition, threshold=rule)["threshold"][attribute] for rule in rules)
        return [f"{threshold:g}" for threshold in found]

    def scores_with_row_number(self, name: str) -> pd.DataFrame:
        """The scores at the root, if a column with a category for each row could compete."""
        X = self.X.assign(**{name: pd.Categorical(self.X.index)})
        scores = split_scores(X, self.y, categorical_features=[name], criterion="gain", min_cases=0)
        return scores[["gain", "split_info", "gain_ratio"]]


def id3(name: str, **options: Any) -> Grown:
    """What `ID3Classifier(**options)` makes of a bundled table."""
    X, y = load(name)
    return Grown(X, y, ID3Learner(**options))


def release8(name: str, **options: Any) -> Grown:
    """What `C45Classifier(**options)` makes of a bundled table."""
    X, y = load(name)
    return Grown(X, y, TreeLearner(**options))
