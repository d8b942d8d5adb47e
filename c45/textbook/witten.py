"""Witten and Frank's examples."""

import pandas as pd

from c45.pruning import EBP
from c45.textbook.exhibits import UNCHECKED, decisions, fork, formulas, id3, leaf, release8
from c45.textbook.lesson import Step, Steps, example
from c45.tree import Tree

_SOURCE = f'Witten and Frank, "Data Mining", chapter 1 and section 6.1. {UNCHECKED}'


@example("Weather: trying every cut of a number", _SOURCE)
def weather_numeric() -> Steps:
    days = release8("weather_numeric")
    yield Step(
        "A number can be cut midway between any two neighbouring values. Each cut is scored like a "
        "test with two categories, by the entropy that it leaves.",
        days.rows(),
        days.node().cuts("temperature")[["entropy", "gain"]],
    )
    yield Step("No cut gains as much as outlook, and C4.5 grows the golf tree.", days.tree)


@example("Contact lenses: ID3 against C4.5", _SOURCE)
def contact_lenses() -> Steps:
    patients = id3("contact_lenses")
    root = patients.scores()
    yield Step(
        f"With three classes, entropy can pass one bit: here it is {root.attrs['entropy']:.4f}. "
        "The rate of tear production tells most.",
        patients.rows(),
        root[["gain", "verdict"]],
    )
    yield Step(
        f"ID3 goes on until every row is right, which takes {patients.tree.n_leaves} leaves.",
        patients.tree,
    )
    small = release8("contact_lenses").tree
    yield Step(
        "C4.5 adds no test for the sake of one row. It accepts "
        f"{small.errors[small.is_leaf].sum():g} training errors for a tree of {small.n_leaves} "
        "leaves.",
        small,
    )


@example("Health plan: EBP with the normal approximation", _SOURCE)
def health_plan() -> Steps:
    plan = fork({"none": leaf(4, 2), "half": leaf(1, 1), "full": leaf(4, 2)}, "health plan")
    tree = Tree.from_dict(plan, classes=["bad", "good"])
    yield Step(
        "A subtree for labour contracts, given by its counts. C4.5 does not grow it from the "
        "labor data.",
        tree,
    )
    normal = EBP(bound="normal", z=0.69, raising=False, slack=0)
    rates = {
        "cases": tree.weight,
        "errors": tree.errors,
        "normal": normal.estimated_errors(tree) / tree.weight,
        "release8": EBP().estimated_errors(tree) / tree.weight,
    }
    yield Step(
        "Each error rate is replaced by its upper confidence limit, here by the normal "
        "approximation with z = 0.69. C4.5 (release8) first adds half an error, so its limits "
        "are higher.",
        pd.DataFrame(rates, ["(root)", *plan["values"]]).rename_axis("node"),
    )
    pruned = tree.prune(normal)
    judged = decisions(pruned)
    judged[["as_leaf", "as_subtree"]] /= tree.weight[0]
    yield Step(
        "The subtree's rate is the mean of its leaves' limits, weighted by their cases. The root "
        "as a leaf has a lower one, so the test goes. Many notes give the root's limit as 0.46. "
        "That is a slip: the formula that gives the leaves' limits gives 0.4489, and the test "
        "goes either way.",
        *formulas(pruned),
        judged,
        pruned,
    )
