"""A tutorial's walk-through of cost-complexity pruning, corrected."""

import numpy as np
import pandas as pd

from c45.datasets import load
from c45.pruning import CCP
from c45.textbook.exhibits import CUT_COST, Node, beside, figures, fork, gini_by_value, leaf
from c45.textbook.lesson import Step, Steps, example
from c45.tree import Tree

_SOURCE = "tutorial"


@example(
    "A CCP walk-through, and where it goes wrong",
    "A tutorial that grows a tree on the first ten days of play_tennis, and validates it on the "
    "last four. Most of its figures are wrong, in ways that are worth knowing.",
)
def walkthrough() -> Steps:
    days, played = load("play_tennis")
    X, y, holdout = days[:10], played[:10], (days[10:], played[10:])
    yield Step(
        "The tutorial tests for Overcast at the root. Its tree is assumed, not grown: the test for "
        "Sunny leaves a lower Gini index.",
        gini_by_value(X[["Outlook"]], y),
    )

    tree = _assumed_tree(X, y)
    nodes = pd.DataFrame(tree.distribution, pd.RangeIndex(1, 8, name="node"), tree.schema.classes)
    nodes["gini"] = 1 - (tree.proportions**2).sum(axis=1)
    nodes["gini_gain"] = tree.impurity_decrease("gini") / tree.weight
    yield Step(
        "Take its tree all the same, with the nodes numbered level by level from 1. The tutorial "
        "miscounts the days, and so gives node 4 the wrong class.",
        tree,
        beside(nodes, _SOURCE, gini="- - 0.408 0 - - -", gini_gain="- - 0.091 - 0.125 - -"),
        figures(
            ("overcast/other days", f"{tree.weight[1]:g}/{tree.weight[2]:g}", "3/7"),
            ("Yes/No at node 3", "{:g}/{:g}".format(*tree.distribution[2]), "5/3"),
            ("days at node 4", int(tree.weight[3]), "3"),
            ("class of node 4", tree.schema.classes[tree.label[3]], "Yes"),
            ("training errors", int(tree.errors[tree.is_leaf].sum()), "3"),
            source=_SOURCE,
        ),
    )

    links = tree.prune(CCP(alpha=0)).trace
    links = links.set_index(links["node"] + 1)[["cases", "errors", "g"]]
    yield Step(
        "CCP asks what a cut costs for each leaf that it saves, over all N training cases. The "
        "tutorial divides by the node's own cases instead, and keeps its wrong class at node 4.",
        CUT_COST,
        beside(links, _SOURCE, g="0.0333 0.0625 0.25"),
    )
    yield Step(
        "The least g goes first. The root shares it with node 5, so the whole tree goes at once. "
        "The tutorial starts with its largest g, and gets trees of 4, 3, 2 and 1 leaves whose "
        "alphas fall from 0.25 to 0. Along a true path they rise.",
        CCP().path(tree).rename_axis("tree"),
    )
    chosen = tree.prune(CCP(), holdout=holdout)
    its_answers = np.where(tree.apply(days[10:]) == 3, "Yes", tree.predict(days[10:]))
    yield Step(
        "The validation days choose among these trees. Their error rates (estimate) are equal, so "
        "the smaller wins. The tutorial keeps two leaves that both say Yes, and miscounts the "
        "errors of its own full tree.",
        chosen.candidates[["alpha", "leaves", "estimate", "chosen"]].rename_axis("tree"),
        figures(
            ("validation errors with node 4 as Yes", (its_answers != played[10:]).sum(), "1"),
            ("leaves of the chosen tree", chosen.n_leaves, "2"),
            source=_SOURCE,
        ),
        chosen,
    )
    yield Step(
        "The tutorial also defines reduced-error pruning (REP) in two ways: cut if a leaf does "
        "better on the validation days, and cut if it does no worse. They differ on a tie. The "
        "second is Quinlan's; watermelon_pruning works through both."
    )


def _assumed_tree(X: pd.DataFrame, y: "pd.Series") -> Tree:
    """The tutorial's tests, with the counts that the rows really give."""

    def counted(rows: "pd.Series") -> Node:
        return leaf(*y[rows].value_counts(sort=False))

    overcast, high, weak = X["Outlook"] == "Overcast", X["Humidity"] == "High", X["Wind"] == "Weak"
    normal = ~overcast & ~high
    wind = fork({"Weak": counted(normal & weak), "Strong": counted(normal & ~weak)}, "Wind")
    humidity = fork({"High": counted(~overcast & high), "Normal": wind}, "Humidity")
    root = fork({"Overcast": counted(overcast), "other": humidity}, "Outlook")
    root["subsets"] = [["Overcast"], ["Sunny", "Rain"]]
    return Tree.from_dict(root, classes=list(y.cat.categories))
