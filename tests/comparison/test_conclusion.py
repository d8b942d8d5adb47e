"""The report's conclusion and marks, on scores that are made up so that the truth is known."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import c45
from c45.comparison.conclusion import conclusion
from c45.comparison.plots import error_against_size

NOISE = np.array([0.01, -0.01] * 5)


@cache
def real():
    learners = {"a": c45.C45Classifier(pruning="pep"), "b": c45.C45Classifier(pruning=None)}
    return c45.compare(learners, ["iris", "labor"], folds=2, repeats=1)


def made_up(*sets, **changes):
    """Each set has the mean errors of the learners a, b, c and so on."""
    learners = list("abcd"[: len(sets[0])])
    rows = [
        (f"set{i}", name, 0, fold, error + noise * (-1) ** k, 1 - error)
        for i, errors in enumerate(sets)
        for k, (name, error) in enumerate(zip(learners, errors, strict=True))
        for fold, noise in enumerate(NOISE)
    ]
    scores = pd.DataFrame(rows, columns=["dataset", "learner", "repeat", "fold", "error", "auc"])
    ratios = dict.fromkeys(scores.dataset, 1 / 9)
    return replace(
        real(), scores=scores.dropna(), learners=learners, test_to_train=ratios, **changes
    )


def told(summary):
    return conclusion(summary).replace('"', "")


@pytest.mark.parametrize(
    ("sets", "claims"),
    [
        ([(0.2,)], ["Fewer than two"]),
        ([(0.2, np.nan)], ["Fewer than two"]),
        ([(0.2, 0.2)], ["the same mean error, 20.00%", "no learner differs from a"]),
        ([(0.2, 0.199)], ["b has the lowest mean error, 19.90%", "no learner differs from a"]),
        ([(0.2, 0.1, 0.3)], ["b has a lower error than a", "c has a higher error than a"]),
        ([(0.2, 0.199, 0.3)], ["b has the lowest", "It cannot tell b from a"]),
        # Five wins in five have a chance of 2 / 2**5, although Friedman's test gives 0.025.
        ([(0.2, 0.1)] * 5, ["cannot be told apart", "p = 0.0625", "in 5 of 5 comparisons"]),
        ([(0.2, 0.1)] * 6, ["b has a lower error than a (Wilcoxon's test, p = 0.0312)"]),
        (
            [(0.2, 0.2, 0.2)] * 4,
            ["no learner is shown", "p = 1). That does not prove them equal. By"],
        ),
        ([(0.1, 0.2, 0.3)] * 2, ["no learner is shown", "a has the best average rank, which may"]),
        ([(0.3, 0.2, 0.1)] * 5, ["c has the best", "ahead of a (", "lead over b may be chance"]),
        ([(0.1, np.nan), (np.nan, 0.1)], ["Too few data sets", "too few results for a t-test"]),
    ],
)
def test_it_claims_what_the_tests_show(sets, claims):
    said = told(made_up(*sets).summary())
    assert [claim for claim in claims if claim not in said] == []


def test_higher_can_be_better():
    summary = made_up(*[(0.2, 0.1)] * 6).summary("auc")
    assert "b has a higher auc than a" in told(summary)
    assert set(re.findall(r"<strong>([\d.]+)", summary.to_html())) == {"0.900", "1.00"}


def test_the_plain_test_does_not_decide():
    summary = made_up((0.2, 0.182)).summary(t_test="plain")
    assert summary.verdicts.b.tolist() == ["win"]
    assert "no learner differs from a" in told(summary)
    assert "mean ± standard error" in str(summary)


def test_an_optimal_tree_is_never_the_best():
    summary = made_up((0.1, 0.2, 0.3), optimal=["a"]).summary()
    assert "b has the lowest" in told(summary)
    assert re.findall(r"<strong>([\d.]+)", summary.to_html()) == ["20.00"]


def test_ties_share_the_mark_unless_all_tie():
    html = made_up((0.1, 0.1, 0.3), (0.4, 0.4, 0.4)).summary().to_html()
    marked = re.findall(r"<strong>([\d.]+)", html)
    assert marked == ["10.00", "10.00", "25.00", "25.00", "1.75", "1.75"]


def test_the_table_and_the_plot_have_the_same_means():
    [axes] = error_against_size(real().scores).axes
    nodes, errors = np.transpose([line.get_xydata()[0] for line in axes.lines])
    assert "geometric mean {:.1f} {:.1f}".format(*nodes) in " ".join(
        str(real().summary("nodes")).split()
    )
    assert "mean {:.2f} {:.2f}".format(*errors * 100) in " ".join(str(real().summary()).split())


def test_the_report_opens_with_the_conclusion_and_spells_out_the_methods():
    html = real().to_html()
    parts = ["Over 2 data sets", "Pessimistic error pruning", "No pruning", "± corrected standard"]
    places = list(map(html.index, parts))
    assert places == sorted(places)


def test_names_cannot_pass_for_words():
    assert '"b" has a higher error than "a"' in conclusion(made_up((0.1, 0.3)).summary())
