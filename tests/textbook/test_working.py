"""The working of any table or tree: the books' figures, a plain oracle, and every format."""

import math
import re
import shutil
import subprocess
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest

import c45
from c45._util.text import width
from c45.cli import main
from c45.pruning import CCP, EBP, MEP, METHODS, PEP, REP, EarlyStopping
from c45.textbook.exhibits import fork, leaf
from c45.tree.working import Formula

load = c45.datasets.load


def assert_shows(working, figures):
    shown = np.array([float(number) for number in re.findall(r"\d+\.?\d*", str(working))])
    absent = [figure for figure in figures.split() if np.abs(shown - float(figure)).min() > 1.01e-4]
    assert not absent


def numbered(name):
    X, y = load(name)
    return X.assign(row=X.index.astype(str)), y


def hidden():
    X, y = load("database_t")
    return X.assign(Attribute1=X["Attribute1"].mask(X.index == 5)), y


def first_ten():
    return [part[:10] for part in load("play_tennis")]


def not_overcast():
    X, y = first_ten()
    rows = X["Outlook"] != "Overcast"
    return X.loc[rows, ["Humidity", "Wind"]], y[rows]


WITH_ROW = {"method": "c45", "categorical_features": ["row"]}
GROWTH = [
    ("play_tennis", {}, ".9403 .2467 .0292 .1518 .0481 .9710 .5710 .0200"),
    ("play_tennis", {"method": "c45"}, "1.5774 1.5567 1 .9852 .1564 .0188 .1518 .0488"),
    (lambda: numbered("play_tennis"), WITH_ROW, ".9403 3.8074 .2470"),
    ("play_tennis", {"chi_square": 0.05}, "3.5467 .1698"),
    ("golf", {"method": "c45"}, ".2467 1.5774 .1564 77.5 84 .1134 .3055"),
    ("golf", {"method": c45.C45Classifier()}, "77.5 75"),
    ("golf_unknown", {"method": "c45"}, ".9612 .7469 .1990 1.8092 .1100 .3846 .2308"),
    ("database_t", {"method": "c45"}, ".2467 .0481 .8380 .1022 82.5 1.5774"),
    (hidden, {"method": "c45"}, ".1990 1.8092"),
    ("weather_numeric", {}, "71.5 .9389"),
    ("contact_lenses", {}, "1.3261 .0394 .0395 .3770 .5488"),
    ("buys_computer", {"method": "c45"}, ".2467 .0292 .1518 .0481 1.5567 .0188"),
    ("buys_computer", {"method": "cart"}, ".4592 .4429 .4583 .4500 .3571 .3673 .4286"),
    ("watermelon_2", {}, ".9975 .1081 .1427 .1408 .3806 .2892 .0060 .0431 .4581 .3309"),
    (lambda: numbered("watermelon_2"), WITH_ROW, ".8740 1.5799 4.0875"),
    ("watermelon_2_alpha", {}, ".2520 .1712 .1448 .4236 .2888 .0057 .4667 .3333 .2"),
    ("watermelon_3", {}, ".2624 .3815 .3493 .1260"),
    ("loan", {}, ".9710 .0830 .3237 .4200 .3630 .2516 .9183 .4739"),
    ("loan", {"method": "c45"}, ".0524 .3524 .4325 .2319"),
    ("loan", {"method": "cart"}, ".44 .48 .32 .2667 .3636 .4741"),
    (first_ten, {"method": "cart"}, ".4 .3167"),
    (not_overcast, {"method": "cart"}, ".5 .125 .375"),
]


@pytest.mark.parametrize(("table", "options", "figures"), GROWTH)
def test_the_books_figures_on_growth(table, options, figures):
    assert_shows(c45.working(*(table() if callable(table) else load(table)), **options), figures)


EDUCATION = fork({"n": leaf(6, 0), "y": leaf(9, 0), "u": leaf(0, 1)})
BUDGET = fork({"y": leaf(151, 0), "u": leaf(1, 0), "n": EDUCATION})
PLAN = fork({"none": leaf(4, 2), "half": leaf(1, 1), "full": leaf(4, 2)})
NODE_27 = fork({"a": leaf(0, 3, 2), "b": leaf(15, 0, 0)})
NODE_26 = fork({"27": NODE_27, "x": fork({"a": leaf(4, 3, 3), "b": leaf(1, 3, 1)})})
NODE_D = fork({"d1": leaf(1, 1), "d2": leaf(0, 1)})
BRATKO = fork(
    {"b": fork({"1": leaf(3, 2), "2": leaf(1, 0)}), "c": fork({"d": NODE_D, "2": leaf(1, 0)})}
)
T2 = fork(
    {
        "t4": fork({"8": leaf(44, 1), "9": leaf(2, 3)}),
        "t5": fork({"10": leaf(4, 0), "11": leaf(0, 6)}),
    }
)
EIGHTY = fork({"t2": T2, "t3": fork({"t6": leaf(5, 2), "t7": leaf(0, 13)})})
NORMAL = fork({"weak": leaf(3, 0), "strong": leaf(0, 1)})
WALKTHROUGH = fork({"overcast": leaf(2, 0), "other": fork({"high": leaf(1, 3), "normal": NORMAL})})
BY_HAND = {"raising": False, "slack": 0}
PRUNING = [
    (BUDGET, EBP(**BY_HAND), ".2063 .1428 .75 3.2726 .1567 2.5069 4.6368 2.6101"),
    (BUDGET, EBP(bound="binomial", **BY_HAND), ".1596 2.5538 2.6791"),
    (EDUCATION, EBP(bound="j48", **BY_HAND), ".1547"),
    (PLAN, EBP(bound="normal", z=0.69, **BY_HAND), ".4740 .7192 .5090 .4489"),
    (PLAN, EBP(**BY_HAND), ".5571 .8981"),
    (NODE_26, PEP(), "3 1.5969 5.5 12 2.8082 15.5"),
    (NODE_26, MEP(), ".3043 .2083 .4474 .3663"),
    (fork({"26": NODE_26, "rest": leaf(0, 0, 165)}), CCP(0), ".00833 .015"),
    (BRATKO, MEP(), ".3750 .4127 .4 .4444 .5 .3833 .4167 .3783"),
    (BRATKO, MEP(2, [0.6, 0.4]), ".35 .3778 .44 .4333 .4667 .3917 .4 .3667"),
    (EIGHTY, MEP(), ".0426"),
    (EIGHTY, PEP(), "25.5 8 2.6833 10.5 2.1409 5.5 1.5969 4.5 1.9183 .9487"),
    (WALKTHROUGH, CCP(0), ".1 .15"),
    (EIGHTY, CCP(0), ".05 .02917 .0375 .0125 .125"),
]


@pytest.mark.parametrize(("tree", "pruner", "figures"), PRUNING)
def test_the_books_figures_on_pruning(tree, pruner, figures):
    working = c45.Tree.from_dict(tree).prune(pruner).working()
    assert_shows(working, figures)
    assert_terms_give_the_values(working)


@pytest.mark.parametrize(
    ("pruner", "accuracies"),
    [
        (EarlyStopping(), "5/7 3/7 4/7 5/7 5/7 5/7"),
        (REP(strict=True), "3/7 4/7 4/7 4/7 4/7 5/7 5/7 5/7 5/7 3/7"),
    ],
)
def test_the_accuracies_of_the_watermelons(pruner, accuracies):
    X, y = load("watermelon_2")
    X, held = X[["脐部", *X.columns.drop("脐部")]], (X.index + 1).isin([4, 5, 8, 9, 11, 12, 13])
    tree = c45.ID3Classifier().fit(X[~held], y[~held]).tree_
    found = formulas_of(tree.prune(pruner, holdout=(X[held], y[held])).working())
    assert [f.terms for f in found if f.name.startswith("accuracy")] == accuracies.split()


def formulas_of(working):
    return [e for step in working.steps for e in step.exhibits if isinstance(e, Formula)]


def assert_terms_give_the_values(working):
    """The terms are rounded to four decimals, so they give the value only nearly."""
    for name, terms, value in formulas_of(working):
        if terms and "..." not in terms:
            found = eval(terms.replace("^", "**"), {"log2": math.log2, "sqrt": math.sqrt})
            assert found == pytest.approx(value, abs=5e-3, rel=5e-3), (name, terms)


def random_table(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(12, 30)
    X = pd.DataFrame(
        {"c": rng.choice([*"pqr"], n), "n": rng.integers(6, size=n), "d": rng.choice([*"uv"], n)}
    )
    weights = rng.integers(1, 4, n) if seed % 2 else np.ones(n, int)
    return X.mask(rng.random(X.shape) < 0.15), rng.choice([*"abc"], n), weights


def impurity(cases, measure):
    totals = defaultdict(float)
    for _, label, weight in cases:
        totals[label] += weight
    shares = [weight / sum(totals.values()) for weight in totals.values()]
    return (
        -sum(p * math.log2(p) for p in shares)
        if measure == "entropy"
        else 1 - sum(p * p for p in shares)
    )


def weight_of(cases):
    return sum(weight for *_, weight in cases)


def meets(row, condition):
    name, op, value = condition.split(" ", 2)
    if op in ("<=", ">"):
        return (row[name] <= float(value)) == (op == "<=")
    return row[name] in value.strip("{}").split(", ")


def gain(cases, branches, measure):
    known = [case for branch in branches for case in branch]
    after = sum(weight_of(branch) * impurity(branch, measure) for branch in branches if branch)
    return (weight_of(known) * impurity(known, measure) - after) / weight_of(cases)


def reaching(cases, condition):
    known = [case for case in cases if not pd.isna(case[0][condition[0]])]
    met = [case for case in known if meets(case[0], condition)]
    share = weight_of(met) / weight_of(known)
    return met + [(r, k, w * share) for r, k, w in cases if pd.isna(r[condition[0]]) and share]


@pytest.mark.parametrize("method", ["id3", "c45", "cart"])
@pytest.mark.parametrize("seed", range(8))
def test_every_figure_against_a_plain_oracle(method, seed):
    X, y, weights = random_table(seed)
    working = c45.working(X, y, weights, method=method, depth=3)
    measure, n_checked = "gini" if method == "cart" else "entropy", 0
    for step in working.steps[:-1]:
        if step.title:
            cases = list(zip(X.to_dict("records"), y, weights, strict=True))
            for condition in re.findall(r"\w (?:[<=>]+ \S+|in \{.*?\})", step.title):
                cases = reaching(cases, condition)
        found = {e.name: e.value for e in step.exhibits if isinstance(e, Formula)}
        if measure in found:
            assert found[measure] == pytest.approx(impurity(cases, measure))
        table = next((e for e in step.exhibits if isinstance(e, pd.DataFrame)), None)
        if table is None or table.index.name == "column":
            continue
        known = [case for case in cases if not pd.isna(case[0][table.index[0][0]])]
        met = [[case for case in known if meets(case[0], test)] for test in table.index]
        if table.index.name == "test":
            sides = [
                (side, [c for c in known if not meets(c[0], t)])
                for side, t in zip(met, table.index, strict=True)
            ]
            assert table["gain"].tolist() == pytest.approx(
                [gain(cases, s, measure) for s in sides], abs=1e-9
            )
            continue
        for label in set(y):
            counts = [weight_of([c for c in branch if c[1] == label]) for branch in met]
            assert table[label].tolist() == pytest.approx(counts)
        assert table[measure].tolist() == pytest.approx(
            [impurity(b, measure) if b else 0 for b in met], abs=1e-9
        )
        assert found["gain"] == pytest.approx(gain(cases, met, measure), abs=1e-9)
        if "split info" in found:
            parts = [*map(weight_of, met), weight_of(cases) - weight_of(known)]
            split = impurity([(None, i, w) for i, w in enumerate(parts) if w > 1e-9], "entropy")
            assert (found["split info"], found["gain ratio"]) == pytest.approx(
                (split, found["gain"] / split), abs=1e-9
            )
        n_checked += 1
    assert n_checked > 3
    assert_terms_give_the_values(working)


@pytest.mark.parametrize("seed", range(6))
def test_each_round_of_ccp_is_that_of_the_tree_that_is_left(seed):
    tree = c45.ID3Classifier().fit(*random_table(seed)).tree_
    rounds = [step for step in tree.prune(CCP(0)).working().steps if step.title.startswith("Round")]
    cut = set()

    def leaves(node):
        is_end = tree.is_leaf[node] or node in cut
        return (
            [node] if is_end else [x for child in tree.shape.children(node) for x in leaves(child)]
        )

    for step in rounds:
        table, total = step.exhibits[0], tree.weight[0]
        for name, row in table.iterrows():
            own, below = (
                tree.errors[int(name)] / total,
                tree.errors[leaves(int(name))].sum() / total,
            )
            n = len(leaves(int(name)))
            assert row.tolist() == pytest.approx([own, below, n, (own - below) / (n - 1)], abs=1e-9)
        cut |= {int(name) for name in table.index[table["g"] <= table["g"].min() + 1e-9]}
    assert 0 in cut


@pytest.mark.parametrize("name", METHODS)
def test_every_pruning_method_has_a_working_in_the_order_of_its_decisions(name):
    X, y = load("labor")
    model = c45.C45Classifier(pruning=name).fit(X, y)
    working, trace = c45.working(X, y, method=model), model.tree_.trace
    assert_terms_give_the_values(working)
    assert str(working).endswith(str(model.tree_))
    titles = [step.title for step in model.tree_.working().steps if step.title.startswith("Node")]
    if "g" not in trace:
        assert [int(title.split()[1].strip(":")) for title in titles] == trace["node"].tolist()


@pytest.mark.parametrize(
    "options",
    [
        {"unknowns": "branch"},
        {"unknowns": "branch", "categorical_splits": "binary", "category_cost": 1},
        {"categorical_splits": "subsets"},
        {"cost_matrix": {("bad", "good"): 4}, "class_weight": "balanced"},
        {"window_trials": 2},
        {"criterion": "error", "min_gain": 0.01},
        {"criterion": lambda table: table.max(axis=1).sum() / table.sum()},
    ],
)
def test_any_settings_work(options):
    working = c45.working(*load("labor"), method=c45.C45Classifier(**options))
    assert len(formulas_of(working)) > 20
    assert_terms_give_the_values(working)


def test_a_large_table_is_cut_to_a_stated_size():
    text = " ".join(str(c45.working(*load("segment"), depth=1, cuts=3)).split())
    assert re.findall(r"Node \d+:", text) == ["Node 0:"]
    assert "These are the 3 best" in text
    assert "stops after 1 level of tests" in text


def test_a_column_of_many_categories_is_not_listed():
    X = pd.DataFrame(
        {"email": [f"p{i % 40}@example.org" for i in range(160)], "x": [0, 1, 0, 2] * 40}
    )
    text = str(c45.working(X, [*"ab"] * 80, method="c45"))
    assert "email has 40 categories" in text
    assert "example.org" not in text


def test_chinese_lines_up():
    [table] = [
        s
        for s in c45.working(*load("loan"), depth=1).steps
        if s.text.startswith("The test on 信贷")
    ]
    assert len({width(line) for line in str(table).split("\n\n")[1].splitlines()}) == 1


ODD = [r"\input{x} $&_^#%~", "<b>*a*|`b` -- [c]"]


def odd_working():
    return c45.working(pd.DataFrame({ODD[0]: ODD * 3, "n": [1, 2, 3] * 2}), ODD * 3, pruning="pep")


def test_users_text_stays_text():
    working = odd_working()
    assert "<b>" not in working._repr_html_()
    prose = [line for line in working.to_markdown().splitlines() if not line.startswith("    ")]
    assert not re.search(r"(?<!\\)(<b|\*a|`b|\$)", "\n".join(prose))
    assert r"\input{" not in working.to_latex()


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs TeX Live")
@pytest.mark.parametrize(
    "make", [odd_working, lambda: c45.working(*load("watermelon_3"), pruning="ccp")]
)
def test_the_latex_compiles(tmp_path, make):
    (tmp_path / "w.tex").write_text(make().to_latex(), "utf-8")
    run = subprocess.run(
        ["xelatex", "-halt-on-error", "w.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    log = (tmp_path / "w.log").read_text("utf-8", "replace")
    assert run.returncode == 0, log[-2000:]
    assert "Missing character" not in log


@pytest.mark.parametrize("form", ["text", "markdown", "latex"])
def test_the_command(capsys, form):
    assert main(["work", "loan", "--method", "cart", "--to", form]) == 0
    working = c45.working(*load("loan"), method="cart")
    expected = {
        "text": f"{working}\n",
        "markdown": working.to_markdown(),
        "latex": working.to_latex(),
    }
    assert capsys.readouterr().out == expected[form]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X, y: c45.working(X, y, method="id4"), "'id3', 'c45', 'cart'"),
        (lambda X, y: c45.working(X, y, method=c45.AutoTreeClassifier()), "Pass a C45Classifier"),
        (lambda X, y: c45.ID3Classifier().fit(X, y).tree_.working(), "use c45.working"),
    ],
)
def test_what_has_no_working(call, message):
    with pytest.raises(c45.InputError, match=message):
        call(*load("golf"))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("pep", "There are three classes"),
        ("health_plan", "as 0.46. That is a slip"),
        ("golf_rules", "the rule outlook = sunny and humidity <= 75"),
        ("hypothyroid_rule", "if TSH > 6 and FTI <= 64 and TSH measured = t"),
    ],
)
def test_a_lesson_can_be_found_by_method_and_followed_alone(name, words):
    assert words in " ".join(str(c45.textbook.run(name)).split())


def test_the_average_gain_is_the_one_that_growth_used():
    X = pd.DataFrame({"a": [*"ppqqrrss"], "b": [*"uuuuuuvv"]})
    working = c45.working(X, [*"YYYYNYNN"], method="c45")
    [average] = [f for f in formulas_of(working) if f.name.startswith("average")]
    assert (average.name[-3:], round(average.value, 4)) == ("(a)", 0.4669)


def test_with_unknown_values_the_gain_decides_and_not_the_gini_index():
    X = pd.DataFrame({"a": ["u", "v", *[None] * 8], "b": [*"kmkkkkmmmk"]})
    assert "b has the highest gain" in str(c45.working(X, [*"pnppppnnnn"], method="cart"))


def test_a_leaf_says_that_its_classes_tie():
    assert "The classes tie" in str(c45.working([["u"], ["u"]], ["a", "b"]))
