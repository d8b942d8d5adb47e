"""A slow, plain C4.5 that shares no code with the library. Start reading here."""

import numpy as np
import pandas as pd

from support.oracle_growth import Grower
from support.oracle_model import Cases, Options, first_best
from support.oracle_pruning import Pruner


class Oracle:
    """The `unpruned` and `pruned` trees of a frame of numeric and category columns."""

    def __init__(self, X, y, weights=None, confidence=0.25, raising=True, **options):
        weights = np.ones(len(X)) if weights is None else np.asarray(weights, dtype=float)
        counted = weights > 0
        weights = weights[counted]
        weights = weights / weights.mean() if (weights % 1).any() else weights
        labels = pd.Categorical(y)[counted].remove_unused_categories()

        self.options = Options(**options)
        self.classes = list(labels.categories)
        self.sorted_classes = np.argsort(self.classes)
        self.columns = list(X)
        self.categories = {name: X[name].cat.categories for name in X.select_dtypes("category")}

        cases = Cases(self.encode(X[counted]), labels.codes, weights, len(self.classes))
        sizes = [len(self.categories[name]) if name in self.categories else None for name in X]
        self.unpruned = Grower(cases, sizes, self.options).grow(cases)
        self.pruned, self.estimated_errors = Pruner(confidence, raising).prune(self.unpruned, cases)

    def encode(self, X):
        numbers = {
            name: X[name].astype(object).map({value: i for i, value in enumerate(categories)})
            for name, categories in self.categories.items()
        }
        return X.assign(**numbers)[self.columns].to_numpy(dtype=float)

    def predict_proba(self, tree, X):
        return probabilities(tree, self.encode(X))[:, self.sorted_classes]

    def predict(self, tree, X):
        return [self.classes[first_best(row)] for row in probabilities(tree, self.encode(X))]

    def to_dict(self, node, parent=None):
        """The subtree in the form of `Tree.to_dict`."""
        result = {
            "label": self.classes[(node if node.weight else parent).label],
            "distribution": node.distribution[self.sorted_classes].tolist(),
        }
        if node.children:
            result |= self.describe(node.question)
            result["children"] = [self.to_dict(child, node) for child in node.children]
        return result

    def describe(self, question):
        name = self.columns[question.column]
        if question.groups is None:
            return {"attribute": name, "threshold": question.threshold}
        if self.options.categorical_splits == "multiway":
            return {"attribute": name, "values": list(self.categories[name])}
        subsets = [list(self.categories[name][group.astype(int)]) for group in question.groups]
        return {"attribute": name, "subsets": subsets}


def probabilities(node, values):
    """Each row's class probabilities, given that it has reached `node`."""
    result = np.tile(node.distribution / node.weight, (len(values), 1))
    if not node.children:
        return result
    branches = node.question.branches(values)
    unknown = ~np.any(branches, axis=0)
    result[unknown] = 0
    for child, branch in zip(node.children, branches, strict=True):
        if child.weight:  # An empty leaf answers with the proportions of this node.
            below = np.zeros_like(result)
            below[branch | unknown] = probabilities(child, values[branch | unknown])
            result[branch] = below[branch]
            result[unknown] += child.weight / node.weight * below[unknown]
    return result
