"""Kantardzic's database T."""

import pandas as pd

from c45.learners import TreeLearner
from c45.textbook.exhibits import KANTARDZIC, Grown, id3, release8
from c45.textbook.lesson import Step, Steps, example


@example(
    "Database T: three ways to place a threshold",
    f"{KANTARDZIC} The table is recalled.",
)
def database_t() -> Steps:
    grown = id3("database_t")
    X, y = grown.X, grown.y
    columns = ["entropy", "gain", "split_info", "gain_ratio"]
    yield Step(
        "Each attribute is scored by the entropy that its test leaves. Attribute2 is a number, so "
        "every cut between two of its values is tried, and the best one stands for it.",
        grown.rows(),
        grown.scores(threshold="node")[["threshold", *columns]],
    )
    rules = pd.Index(["node", "training", "midpoint"], name="rule")
    yield Step(
        "Under Attribute1 = A, Attribute2 separates the classes. Books put the threshold at the "
        "lower value at the node, at the nearest lower value in the whole training set (as C4.5 "
        "does), or at the midpoint. The training cases part in the same way; new ones may not.",
        pd.DataFrame(
            {"threshold": grown.thresholds("Attribute1 = A", "Attribute2", *rules)}, rules
        ),
        release8("database_t", threshold="node").tree,
    )
    hidden = X.assign(Attribute1=X["Attribute1"].mask(X.index == 5))
    unknown = Grown(hidden, y, TreeLearner(threshold="node"))
    yield Step(
        "Now hide Attribute1 in row 6. Its gain falls, its split info rises because unknown counts "
        "as a branch, and the row is shared among A, B and C.",
        unknown.scores().loc[["Attribute1"], columns],
        unknown.tree,
    )
