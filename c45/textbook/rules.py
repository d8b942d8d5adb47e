"""Rules from trees: Quinlan's two examples, and Kantardzic's."""

import numpy as np
import pandas as pd

from c45.learners import TreeLearner
from c45.options.rules import RuleOptions
from c45.rules import RuleSet, from_tree, make_rules
from c45.rules.dropping import judge, pessimistic
from c45.textbook.exhibits import KANTARDZIC, QUINLAN, Grown, beside, release8
from c45.textbook.lesson import Step, Steps, example
from c45.tree import Floats

_HYPO_CONDITIONS = "TSH > 6", "FTI <= 64", "TSH measured = t", "T4U measured = t", "surgery = t"
# By round, the right and wrong cases that the rule covers without each of its conditions.
_HYPO_ROUNDS = (
    [(3, 1), (6, 1), (2, 1), (2, 1), (3, 59)],
    [(31, 1), (6, 1), (7, 1), (44, 179)],
    [(31, 1), (34, 1), (1962, 179)],
    [(34, 1), (2064, 194)],
)


@example("Golf: from a tree to rules", f"{QUINLAN}, chapter 5, on the table of chapter 2.")
def golf_rules() -> Steps:
    days = release8("golf")
    rules = make_rules(days.unpruned, days.cases, RuleOptions(), 0, None)
    yield Step(
        "Each leaf of the unpruned tree is a rule. Its confidence is one minus the pessimistic "
        "error rate of the cases that it covers.",
        days.unpruned,
        _listed(from_tree(days.unpruned)),
    )
    yield Step(
        "A condition goes if the rule does no worse without it. That happens to the rule "
        f"{' and '.join(map(str, days.unpruned.conditions(rules.trace['leaf'].iloc[0])))}.",
        rules.trace.set_index("dropped").drop(columns=["leaf", "reason"]).T.rename_axis(""),
    )
    yield Step(
        "Each class keeps the rules that describe it in the fewest bits. The cases that no rule "
        f"covers decide the default class, {rules.default_class}.",
        beside(_listed(rules), confidence="70.7% 63.0% 63.0% 50.0%"),
    )


@example(
    "Hypothyroid: dropping conditions one by one",
    f"{QUINLAN}, chapter 5. The counts are those of his 2514 cases, which are not bundled.",
)
def hypothyroid_rule() -> Steps:
    conditions, covered = list(_HYPO_CONDITIONS), np.array([[2.0, 1.0]])
    for counts in _HYPO_ROUNDS:
        without = np.array(counts, float)
        starts = np.array([0, len(counts)])
        verdict = judge(covered, without - covered, starts, np.ones(1), RuleOptions())
        [weakest], [rate] = verdict.weakest, verdict.rate
        yield Step(
            f"The rule is: if {' and '.join(conditions)} then negative. Its pessimistic error rate "
            f"is {rate:.4f}. The rate is lowest without {conditions[weakest]}, and no higher than "
            "now, so that goes.",
            _rates(without, pd.Index(conditions, name="without")),
        )
        covered = without[[weakest]]
        del conditions[weakest]
    yield Step(
        f"What is left is: if {conditions[0]} then negative.",
        _rates(covered, pd.Index(conditions, name="rule")),
    )


@example("Database T: rules, the 2x2 table of a condition, and grouping", KANTARDZIC)
def database_t_rules() -> Steps:
    tree = release8("database_t", threshold="node").tree
    yield Step("The path to each leaf is a rule.", _listed(from_tree(tree)))
    yield Step(
        "Suppose that a rule covers 8 right cases and 1 wrong one, and that 7 right cases and no "
        "wrong one fail only the condition in question. The rate falls without it, so it goes.",
        _rates(np.array([[8.0, 1.0], [15.0, 1.0]]), pd.Index(["with", "without"])),
    )
    X = pd.DataFrame({"attribute": list("AABBCC")})
    y = pd.Series(["C1", "C1", "C2", "C2", "C1", "C1"])
    apart, grouped = (
        Grown(X, y, TreeLearner(categorical_splits=splits, pruning=None))
        for splits in ("multiway", "subsets")
    )
    scores = pd.concat([apart.scores(), grouped.scores()]).set_axis(["apart", "grouped"])
    yield Step(
        "Suppose that the categories A and C lead to one class and B to another, here with two "
        "made-up cases each. Grouping A with C keeps the gain and lowers the split info, so the "
        "gain ratio rises, and three rules become two.",
        _listed(from_tree(apart.tree)),
        scores[["gain", "split_info", "gain_ratio"]],
        _listed(from_tree(grouped.tree)),
    )


def _listed(rules: RuleSet) -> pd.DataFrame:
    names = pd.Index([f"{rule.premise}: {rule.label}" for rule in rules], name="rule")
    return rules.to_frame()[["cover", "confidence"]].set_axis(names)


def _rates(counts: Floats, names: "pd.Index[str]") -> pd.DataFrame:
    right, wrong = counts.T
    rate = pessimistic(RuleOptions(), right + wrong, wrong, np.ones(1))
    return pd.DataFrame({"right": right, "wrong": wrong, "pessimistic": rate}, names)
