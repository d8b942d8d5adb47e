"""The fitted model: trees whose votes are added up."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45._util.text import printable, table
from c45.schema import Columns, Schema
from c45.schema.costs import DecisionRule
from c45.tree import Floats, Predictor, Tree
from c45.tree.explanation import one_row_table
from c45.tree.routing import add_votes, path_shares
from c45.tree.shape import ReadOnly, row_sums
from c45.tree.shapley import Term


@dataclass(frozen=True, eq=False)
class Poll:
    """How a committee classifies one row. It prints as a table.

    Attributes
    ----------
    prediction
        The row's class.
    probabilities : dict
        By class.
    votes : DataFrame
        A row for each tree and a column for each class.
    leaves : DataFrame
        By tree, the leaf with most of the row: its `node`, that `share`, and its `conditions`.
    """

    prediction: Any
    probabilities: dict[Any, float]
    votes: pd.DataFrame
    leaves: pd.DataFrame

    def __repr__(self) -> str:
        rows: list[list[object]] = [["tree", *self.votes.columns]]
        for name, figures in (
            *self.votes.iterrows(),
            ("total", self.votes.sum()),
            ("probability", self.probabilities.values()),
        ):
            rows.append([name, *(f"{figure:.3f}" for figure in figures)])
        reasons = [
            conditions if np.isclose(share, 1) else f"{conditions} ({share:.0%} of the row)"
            for share, conditions in zip(self.leaves.share, self.leaves.conditions, strict=True)
        ]
        lines = zip(table(rows).split("\n"), ["leaf", *reasons, "", ""], strict=True)
        text = [f"{figures}  {reason}".rstrip() for figures, reason in lines]
        return "\n".join(map(printable, [*text, f"Prediction: {self.prediction}"]))


@dataclass(frozen=True, eq=False, repr=False)
class Committee(Predictor, ReadOnly):
    """Boosted trees. Each leaf has votes for or against each class, and a row adds up its leaves'.

    A class's probability is in proportion to exp(sharpness * its votes). The class with most votes
    is predicted or, with costs, the one of least expected cost.

    Attributes
    ----------
    schema : Schema
        The columns and classes.
    trees : tuple of Tree
        One for each round. Their counts are the weights of that round.
    votes : tuple of ndarray
        For each tree, by node and class.
    sharpness : float
        The factor that turns votes into probabilities: the learning rate.
    training_errors : ndarray
        The error rate of the majority after each round.
    cost_matrix : ndarray or None
        By actual and predicted class.
    """

    schema: Schema
    trees: tuple[Tree, ...]
    votes: tuple[Floats, ...]
    sharpness: float
    training_errors: Floats
    cost_matrix: Floats | None = None

    def _classify(self, columns: Columns, n_jobs: int | None = None) -> NDArray[np.int32]:
        return self._rule.classes(self._estimate(columns, n_jobs))

    def _estimate(self, columns: Columns, n_jobs: int | None = None) -> Floats:
        return probabilities(self._total_votes(columns, n_jobs), self.sharpness)

    def _total_votes(self, columns: Columns, n_jobs: int | None) -> Floats:
        totals = np.zeros((len(columns[0]), len(self.schema.classes)))
        add_votes(list(zip(self.trees, self.votes, strict=True)), columns, n_jobs, totals)
        return totals

    def raw_scores(self, X: Any, *, n_jobs: int | None = None) -> Floats:
        """Each row's votes times `sharpness`: the scale on which `shap_values` add up.

        Parameters
        ----------
        X, n_jobs
            As in `predict`.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            Their softmax is `predict_proba`, so the difference of two is their classes' log odds.
        """
        return self.sharpness * self._total_votes(self._encode(X), n_jobs)

    def _shapley_terms(self) -> tuple[Term, ...]:
        pairs = zip(self.trees, self.votes, strict=True)
        return tuple(Term(tree, self.sharpness * votes) for tree, votes in pairs)

    def explain(self, row: Any) -> Poll:
        """Tell each tree's vote on one row, and the leaf behind it.

        Parameters
        ----------
        row : dict, Series, list or table of one row

        Returns
        -------
        Poll
        """
        columns = self._encode(one_row_table(row))
        leaves, by_tree = [], []
        for tree, votes in zip(self.trees, self.votes, strict=True):
            shares = path_shares(tree, columns).toarray()[0] * tree.is_leaf
            node = int(shares.argmax())
            conditions = " and ".join(map(str, tree.conditions(node))) or "the root"
            leaves.append((node, shares[node], conditions))
            by_tree.append(shares @ votes)
        classes = self.schema.classes.tolist()
        chances = probabilities(np.sum(by_tree, axis=0, keepdims=True), self.sharpness)
        return Poll(
            classes[self._rule.classes(chances)[0]],
            dict(zip(classes, chances[0].tolist(), strict=True)),
            pd.DataFrame(by_tree, self._index, classes),
            pd.DataFrame(leaves, self._index, ["node", "share", "conditions"]),
        )

    @property
    def rounds(self) -> pd.DataFrame:
        """By tree: its size, its error rate on its own weights, and the majority's so far."""
        figures = {
            "nodes": [tree.n_nodes for tree in self.trees],
            "leaves": [tree.n_leaves for tree in self.trees],
            "weighted_error": [t.errors[t.is_leaf].sum() / t.weight[0] for t in self.trees],
            "training_error": self.training_errors,
        }
        return pd.DataFrame(figures, self._index)

    @property
    def n_nodes(self) -> int:
        """The nodes of all the trees."""
        return sum(tree.n_nodes for tree in self.trees)

    @property
    def n_leaves(self) -> int:
        """The leaves of all the trees."""
        return sum(tree.n_leaves for tree in self.trees)

    @property
    def feature_importances(self) -> Floats:
        """Each column's mean importance in the trees that have a test."""
        totals: Floats = np.sum([tree.feature_importances for tree in self.trees], axis=0)
        return totals / (totals.sum() or 1.0)

    @cached_property
    def tested_columns(self) -> frozenset[str]:
        return frozenset().union(*(tree.tested_columns for tree in self.trees))

    @property
    def _size(self) -> tuple[int, int]:
        return self.n_nodes, self.n_leaves

    @property
    def _rule(self) -> DecisionRule:
        return DecisionRule(self.schema.class_order, self.cost_matrix)

    @property
    def _index(self) -> pd.Index:
        return pd.RangeIndex(len(self.trees), name="tree")

    def __str__(self) -> str:
        return "\n\n".join(f"Tree {number}:\n{tree}" for number, tree in enumerate(self.trees))

    def __repr__(self) -> str:
        return f"<Committee: {len(self.trees)} trees, {self.n_leaves} leaves>"


def probabilities(votes: Floats, sharpness: float) -> Floats:
    """By row and class, in proportion to exp(sharpness * votes)."""
    most = reduce(np.maximum, votes.T)  # Several times faster than `max` on short rows.
    odds: Floats = np.exp(sharpness * (votes - most[:, None]))
    odds /= row_sums(odds)[:, None]
    return odds
