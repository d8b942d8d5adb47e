"""The tables and trees that the examples show.

A printed figure is text, with the digits that its source gives. Only figures that were checked
against the source, or against notes that quote it, are given.
"""

from typing import Any

import numpy as np
import pandas as pd

from c45.datasets import load
from c45.growth import IndexedCases
from c45.learners.tree import CARTLearner, ID3Learner, TreeLearner
from c45.options.growth import GrowthOptions
from c45.textbook.nodes import NodeWorking
from c45.tree import Tree
from c45.tree.working import Formula

Node = dict[str, Any]

CUT_COST = "g = (errors as a leaf - errors of the subtree) / (N * (leaves - 1))"
UNCHECKED = "Its printed figures could not be checked, so only computed ones are shown."
KANTARDZIC = (
    f'After Kantardzic, "Data Mining: Concepts, Models, Methods, and Algorithms". {UNCHECKED}'
)
QUINLAN = 'Quinlan, "C4.5: Programs for Machine Learning", 1993'


def numbered(X: pd.DataFrame, y: "pd.Series") -> pd.DataFrame:
    """The rows as a book prints them, numbered from 1."""
    cells = X.join(y).astype(object)
    shown = cells.map(lambda v: "?" if pd.isna(v) else f"{v:g}" if isinstance(v, float) else v)
    return shown.set_axis(X.index + 1).rename_axis("row")


def gini_by_value(X: pd.DataFrame, y: "pd.Series") -> pd.DataFrame:
    """The Gini index left by testing each category against the rest."""
    root = Grown(X, y, CARTLearner(pruning=None)).node()
    tables: list[pd.DataFrame] = [root.groupings(str(name)) for name in X]
    return pd.concat(tables)[["gini"]]


def formulas(pruned: Tree, node: int = 0) -> list[Formula]:
    """What the working of a pruning pass shows for one node."""
    position = pruned.trace["node"].tolist().index(node)
    judged = [step for step in pruned.working().steps if step.title.startswith("Node")]
    return [exhibit for exhibit in judged[position].exhibits if isinstance(exhibit, Formula)]


def beside(frame: pd.DataFrame, source: str = "book", **printed: str) -> pd.DataFrame:
    """Put printed figures after the columns they belong to: a word for each row, `-` for none."""
    frame = frame.copy()
    for name, words in printed.items():
        cells = [None if word == "-" else word for word in words.split()]
        frame.insert(list(frame.columns).index(name) + 1, f"{name} ({source})", np.array(cells))
    return frame


def figures(*rows: tuple[str, Any, str], source: str = "book") -> pd.DataFrame:
    """From rows of a quantity, its computed value and its printed one."""
    columns = ["quantity", "computed", f"({source})"]
    return pd.DataFrame(list(rows), columns=columns, dtype=object).set_index("quantity")


def decisions(pruned: Tree, root: str = "(root)") -> pd.DataFrame:
    """A trace by node. Nodes that have names go by them, and others by their conditions."""
    trace = pruned.trace.drop(columns="node")
    names = trace.pop("conditions").str.replace(".*node = ", "", regex=True)
    return trace.set_axis(names.replace("(root)", root)).rename_axis("node")


def leaf(*counts: int) -> Node:
    """A leaf for `Tree.from_dict`."""
    return {"distribution": counts}


def fork(branches: dict[str, Node], attribute: str = "node") -> Node:
    """A test for `Tree.from_dict`, from the name of each branch and the node at its end."""
    return {"attribute": attribute, "values": list(branches), "children": list(branches.values())}


class Grown:
    """A tree with its rows. It is grown without scikit-learn, which is slow to import."""

    def __init__(self, X: pd.DataFrame, y: "pd.Series", learner: TreeLearner) -> None:
        self.X, self.y, self.learner, self.cases = X, y, learner, learner.encode(X, y)
        self.unpruned, self.tree = learner.fit(self.cases)

    def rows(self) -> pd.DataFrame:
        """The table as the book prints it."""
        return numbered(self.X, self.y)

    def node(self, *conditions: str, **options: Any) -> NodeWorking:
        """The working at the node that these conditions lead to, perhaps with other options."""
        indexed = IndexedCases(self.cases, self.learner.group(GrowthOptions, **options))
        return NodeWorking(self.unpruned, indexed, self.unpruned.find(*conditions))

    def scores(self, *conditions: str, **options: Any) -> pd.DataFrame:
        return self.node(*conditions, **options).scores

    def thresholds(self, condition: str, attribute: str, *rules: str) -> list[str]:
        """Where each of these rules would put the threshold of a test at a node."""
        found = (self.scores(condition, threshold=rule)["threshold"][attribute] for rule in rules)
        return [f"{threshold:g}" for threshold in found]

    def scores_with_row_number(self, name: str) -> pd.DataFrame:
        """The scores at the root, if a column with a category for each row could compete."""
        X = self.X.assign(**{name: pd.Categorical(self.X.index)})
        scores = Grown(X, self.y, ID3Learner(categorical_features=[name])).scores()
        return scores[["gain", "split_info", "gain_ratio"]]


def id3(name: str, **options: Any) -> Grown:
    """What `ID3Classifier(**options)` makes of a bundled table."""
    X, y = load(name)
    return Grown(X, y, ID3Learner(**options))


def release8(name: str, **options: Any) -> Grown:
    """What `C45Classifier(**options)` makes of a bundled table."""
    X, y = load(name)
    return Grown(X, y, TreeLearner(**options))
