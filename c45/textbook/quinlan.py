"""Quinlan's own examples."""

import pandas as pd

from c45.pruning import EBP
from c45.textbook.exhibits import (
    QUINLAN,
    beside,
    decisions,
    figures,
    fork,
    formulas,
    id3,
    leaf,
    release8,
)
from c45.textbook.lesson import Step, Steps, example
from c45.tree import Tree


@example(
    "PlayTennis: entropy, gain and gain ratio",
    'Quinlan, "Induction of decision trees", 1986. The printed figures are from Witten and Frank, '
    '"Data Mining", section 4.3, and Mitchell, "Machine Learning", 1997, chapter 3.',
)
def play_tennis() -> Steps:
    days = id3("play_tennis")
    root = days.scores()
    yield Step(
        "The entropy of the classes, -sum(p * log2(p)), is the number of bits needed to tell "
        "whether a day is one for tennis.",
        days.rows(),
        figures(("entropy", root.attrs["entropy"], "0.940")),
        days.node().impurity,
    )
    yield Step(
        "An attribute's gain is that entropy less the mean entropy of its branches. ID3 takes the "
        "highest gain. C4.5 divides it by the split info, the entropy of the branch sizes.",
        beside(
            root[["gain", "split_info", "gain_ratio"]],
            gain="0.247 0.029 0.152 0.048",
            split_info="1.577 1.557 1.000 0.985",
            gain_ratio="0.156 0.019 0.152 0.049",
        ),
        *days.node(criterion="gain_ratio").formulas("Outlook"),
    )
    yield Step(
        "Outlook wins on both, and each of its branches is treated in the same way. These are the "
        "gains among the sunny days. Books round on the way, so a last digit can differ.",
        beside(
            days.scores("Outlook = Sunny").drop("Outlook")[["gain", "verdict"]],
            gain="0.570 0.970 0.019",
        ),
    )
    yield Step("Growth ends where a node has one class. C4.5 grows the same tree.", days.tree)
    yield Step(
        "A column that names each day has the highest possible gain and predicts nothing. Gain "
        "ratio shrinks its lead, yet it still wins. C4.5 rules it out by asking for two cases on "
        "each of two branches.",
        beside(
            days.scores_with_row_number("Day").loc[["Day", "Outlook"]],
            gain="0.940 -",
            split_info="3.807 -",
            gain_ratio="0.247 -",
        ),
    )
    yield Step(
        "The chi-square test asks whether a split could be chance. With so few days no p-value is "
        "below 0.05, so pre-pruning by this test leaves a single leaf.",
        root[["chi_square", "p_value"]],
        id3("play_tennis", chi_square=0.05).tree,
    )


@example("Golf: thresholds and C4.5's safeguards", f"{QUINLAN}, chapter 2.")
def golf() -> Steps:
    days = release8("golf")
    columns = ["threshold", "gain", "split_info", "gain_ratio", "verdict"]
    yield Step(
        "Temperature and humidity are numbers. A test compares one with a threshold.", days.rows()
    )
    yield Step(
        "By gain ratio alone, the root would cut off the one hottest day: such a lopsided test has "
        "little gain, but little split info to divide it by.",
        days.scores(
            threshold="midpoint", min_cases=0, mdl_correction=False, average_gain_filter=False
        )[columns],
    )
    yield Step(
        "C4.5 has three safeguards. Two branches need two cases each; a test needs at least the "
        "average gain; and since Release 8, a threshold chosen from many cuts pays for that out of "
        "its gain.",
        days.scores()[["gain", "gain_ratio", "verdict"]],
    )
    midpoint, threshold = days.thresholds("outlook = sunny", "humidity", "midpoint", "training")
    yield Step(
        "Among sunny days, the best cut is midway between two humidities. C4.5 moves it down to "
        "the nearest value in the whole table, here that of an overcast day.",
        figures(("midpoint", midpoint, ""), ("threshold", threshold, "75")),
        days.tree,
    )


@example("Golf with an unknown value: fractional cases", f"{QUINLAN}, chapter 3.")
def golf_unknown() -> Steps:
    days = release8("golf_unknown")
    known = days.X["outlook"].notna()
    outlook = days.scores().loc["outlook"]
    before, *rest = days.node().formulas("outlook")
    yield Step(
        f"One outlook is unknown. The gain is worked out on the other {known.sum()} days and "
        f"multiplied by {known.sum()}/{len(known)}. Split info counts unknown as one more branch.",
        days.rows(),
        figures(
            ("entropy of the known cases", before.value, "0.961"),
            ("after the test on outlook", outlook["entropy"], "0.747"),
            ("gain", outlook["gain"], "0.199"),
            ("split info", outlook["split_info"], "1.809"),
            ("gain ratio", outlook["gain_ratio"], ""),
        ),
        before,
        *rest,
    )
    tree = days.tree
    shares = zip(tree.shape.children(0), ("5/13", "3/13", "5/13"), strict=True)
    yield Step(
        "That day goes down every branch, with the branch's share of the known cases as its "
        "weight. So a leaf's (cases/errors) can be fractions.",
        figures(*((str(tree.condition(n)), tree.share[n], printed) for n, printed in shares)),
        tree,
    )
    day = pd.DataFrame([["sunny", 70, None, "false"]], columns=days.X.columns)
    chances = dict(zip(tree.schema.classes, tree.predict_proba(day)[0], strict=True))
    yield Step(
        "A new sunny day of unknown humidity is shared in the same way between both humidity "
        "leaves, and their class frequencies are averaged by weight.",
        figures(("chance of Play", f"{chances['Play']:.2%}", "44%")),
    )


@example("Education spending: error-based pruning (EBP)", f"{QUINLAN}, chapter 4.")
def education() -> Steps:
    classes = ["democrat", "republican"]
    spending = fork({"n": leaf(6, 0), "y": leaf(9, 0), "u": leaf(0, 1)}, "education spending")
    tree = Tree.from_dict(spending, classes=classes)
    yield Step("This subtree makes no training errors, but one leaf rests on a single case.", tree)
    limits = pd.DataFrame(
        {
            b: EBP(bound=b).estimated_errors(tree) / tree.weight
            for b in ("release8", "binomial", "j48")
        },
        [f"U({e:g}, {n:g})" for e, n in zip(tree.errors, tree.weight, strict=True)],
    )
    yield Step(
        "With E errors in N cases, the true error rate is taken to be U(E, N), its upper limit at "
        "25% confidence. The book's figures come from C4.5's approximation (release8), not from "
        "the exact binomial limit. Weka's J48 approximates it in another way.",
        beside(limits, release8="0.157 0.206 0.143 0.750"),
    )
    ebp = EBP(raising=False, slack=0)
    pruned = tree.prune(ebp)
    yield Step(
        "A leaf is expected to make N * U(E, N) errors, and a subtree the sum over its leaves. One "
        "leaf is expected to do better, so it replaces the subtree. The book rounds U before it "
        "multiplies.",
        beside(decisions(pruned), as_leaf="2.512", as_subtree="3.273"),
        *formulas(pruned),
        pruned,
    )
    budget = fork({"y": leaf(151, 0), "u": leaf(1, 0), "n": spending}, "budget resolution")
    above = Tree.from_dict(budget, classes=classes)
    yield Step(
        "Pruning moves up, and judges the parent with its subtree as already pruned. The counts of "
        "the two new leaves are recalled, not checked against the book.",
        above,
        decisions(above.prune(ebp)),
    )
    yield Step(
        "Slides after Kantardzic repeat this example with two slips: the sum for the subtree, and "
        "the new leaf's class. They also write U(N, E), label the leaf's estimate PEtree as they "
        "do the subtree's, and once call the method pessimistic pruning, which is another one "
        "(see node27).",
        figures(
            ("errors of the subtree", pruned.trace.at[0, "as_subtree"], "3.257"),
            ("class of the leaf, by number", int(pruned.label[0]) + 1, "2"),
            source="slides",
        ),
    )
