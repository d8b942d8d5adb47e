"""Rules against independent answers: Release 8, the books, SciPy and a plain oracle."""

import numpy as np
import pandas as pd
import pytest
from plain_rules import PlainRules, cheapest_subset, meets
from scipy.stats import hypergeom

import c45
from c45.options.rules import RuleOptions
from c45.rules import coverage, from_tree, selection
from c45.rules.dropping import Generaliser, fisher_tail
from c45.rules.ordering import without_harmful
from c45.rules.spans import spans_of
from c45.schema import encode_training
from c45.tree import Condition
from c45.tree.premises import simplest
from support.trees import identifiers, load_reference

SETS = [
    *("audiology", "heart-h", "hepatitis", "hypothyroid", "iris", "labor", "lymph", "mushroom"),
    *("vote", "weather", "weather-nominal", "zoo"),
]


def random_table(seed, n=200, unknown=0.05):
    rng = np.random.default_rng(seed)
    numbers, codes = rng.normal(size=(n, 3)).round(1), rng.integers(4, size=(n, 3))
    score = numbers[:, 0] * numbers[:, 1] + codes[:, 0] % 2 + numbers[:, 2] + rng.normal(size=n)
    X = pd.DataFrame(numbers, columns=list("abc"))
    for name, column in zip("def", codes.T, strict=True):
        X[name] = pd.Categorical.from_codes(column, list("wxyz"))
    y = np.digitize(score, [0.5] if seed % 2 else [0, 1.5])
    return X.mask(rng.random(X.shape) < unknown), y


def fit(*rows, **options):
    return c45.C45RulesClassifier(**options).fit(*rows).rules_


@pytest.mark.parametrize("name", SETS)
def test_release_8(shared, name):
    X, y, reference = load_reference(shared, name)
    rules, expected = fit(X, y, categorical_features=identifiers(X)), reference["rules"]
    for rule, theirs in zip(rules, expected["rules"], strict=True):
        conditions = {(c["attribute"], c["op"], c["value"]) for c in theirs["conditions"]}
        assert {(c.attribute, c.op, c.value) for c in rule.conditions} == conditions
        assert rule.label == theirs["label"]
        assert 1 - rule.confidence == pytest.approx(theirs["estimated_error_rate"], abs=1e-6)
    assert rules.default_class == expected["default_class"]
    assert (rules.predict(X) != y).sum() == expected["training_errors"]


def test_quinlans_golf_rules():
    rules = fit(*c45.datasets.load("golf"))
    assert [(rule.premise, rule.label, round(rule.confidence, 3)) for rule in rules] == [
        ("outlook = overcast", "Play", 0.707),
        ("outlook = rain and windy = false", "Play", 0.630),
        ("outlook = sunny and humidity > 75", "Don't Play", 0.630),
        ("outlook = rain and windy = true", "Don't Play", 0.500),
    ]
    assert rules.default_class == "Play"
    assert rules[0].lift == pytest.approx(0.5**0.5 * 14 / 9)


def test_quinlans_hypothyroid_rule_on_his_cases(shared):
    cases = encode_training(*c45.read(shared / "uci/c45-format/hypo.data"))
    column = dict(zip(cases.schema.names, cases.schema.attributes, strict=True))
    conditions = [Condition(column["TSH"], ">", 6), Condition(column["FTI"], "<=", 64)]
    for name in ("TSH measured", "T4U measured", "thyroid surgery"):
        conditions.append(Condition(column[name], "==", "t"))
    rows = coverage.Coverage(spans_of(cases.schema, conditions), cases.columns)
    generaliser = Generaliser(rows, cases, RuleOptions())
    negative = np.flatnonzero(cases.schema.classes == "negative").astype(np.int32)
    [rule] = generaliser.generalise([(0, 1, 2, 3, 4)], negative)
    assert (rule.body, rule.cover, rule.errors) == ((4,), 35, 1)
    assert np.concatenate(generaliser.drops)[:, [1, 3, 4, 5, 6, 7, 8]].round(4).tolist() == [
        [1, 2, 1, 4, 0, 0.6856, 0.3381],
        [0, 6, 1, 25, 0, 0.3381, 0.0801],
        [3, 31, 1, 3, 0, 0.0801, 0.0734],
        [2, 34, 1, 0, 0, 0.0734, 0.0734],
    ]


def test_the_lessons_figures():
    def rates(step):
        return step.exhibits[0]["pessimistic"].round(4).tolist()

    assert list(map(rates, c45.textbook.run("hypothyroid_rule").steps)) == [
        [0.5473, 0.3381, 0.6856, 0.6856, 0.9737],
        [0.0801, 0.3381, 0.2997, 0.8226],
        [0.0801, 0.0734, 0.0881],
        [0.0734, 0.0903],
        [0.0734],
    ]
    assert rates(c45.textbook.run("database_t_rules").steps[1]) == [0.2690, 0.1567]


@pytest.mark.parametrize("seed", range(15))
def test_plain_oracle(seed):
    X, y = random_table(seed)
    options = [{}, {"fisher": 0.05}, {"confidence": 0.1, "redundancy": 2}][seed % 3]
    splits = "subsets" if seed % 5 == 4 else "multiway"
    model = c45.C45RulesClassifier(categorical_splits=splits, random_state=seed, **options)
    plain = PlainRules(model.fit(X, y).unpruned_tree_, X, y, seed=seed, **options)
    assert [(set(rule.conditions), rule.label) for rule in model.rules_] == [
        (set(simplest(body)), label) for body, label, _ in plain.rules
    ]
    assert model.predict(X).tolist() == plain.predictions(plain.rules)


@pytest.mark.parametrize("seed", range(6))
def test_the_search_in_groups_of_rules(seed, monkeypatch):
    monkeypatch.setattr(selection, "_MOST_RULES_IN_GROUP", group_size := [64, 7][seed % 2])
    rng, n = np.random.default_rng(seed), 1500
    score = rng.normal(size=n)
    wrong = score + rng.normal(size=n) < seed % 3 / 2
    sizes = rng.geometric(0.015, 24).clip(max=n)
    covers = [np.argsort(-score + 2 * rng.normal(size=n))[:size].astype(np.int32) for size in sizes]
    bits, members = rng.uniform(5, 15, len(covers)), set(np.flatnonzero(~wrong).tolist())
    ours = selection.select(covers, bits, np.ones(n), wrong, np.random.default_rng(0))
    sets = [set(cover.tolist()) for cover in covers]
    plain = cheapest_subset(bits, sets, members, range(n), np.random.default_rng(0), group_size)
    assert set(np.flatnonzero(ours)) == plain


@pytest.mark.parametrize("n_rows", [1, 64, 700, 9000])
def test_the_rows_that_rules_cover(n_rows, monkeypatch):
    monkeypatch.setattr(coverage, "_MOST_BITS_AT_ONCE", 0)
    monkeypatch.setattr(coverage, "_FEWEST_SETS_AT_ONCE", 60)
    rng, (X, y) = np.random.default_rng(n_rows), random_table(0, n=9000)
    X["a"] = X["a"].round().replace({-2: -np.inf, 2: np.inf})
    cases = encode_training(X, y)
    conditions = []
    for column in cases.schema.attributes:
        if column.is_categorical:
            tests = [("==", "w"), ("==", "z"), ("in", ("w", "x", "z")), ("in", ())]
        else:
            tests = [(op, cut) for op in ("<=", ">") for cut in X[column.name].dropna().unique()]
        conditions += [Condition(column, *test, gaps) for test in tests for gaps in (False, True)]
        conditions += [Condition.on_gaps(column, unknown) for unknown in (False, True)]
    order = rng.permutation(len(conditions)).tolist()
    bodies = [(*order[i - i % 4 : i], order[-i]) for i in range(len(order))] + [()]
    values = {name: X[name][:n_rows].factorize(use_na_sentinel=False) for name in X}
    met = [
        np.array([meets(value, condition) for value in distinct], bool)[codes]
        for condition in conditions
        for codes, distinct in [values[condition.attribute]]
    ]
    met = np.array(met)
    plain = np.array([met[list(body)].all(axis=0) for body in bodies])
    rows = coverage.Coverage(
        spans_of(cases.schema, conditions), [column[:n_rows] for column in cases.columns]
    )
    for ours, theirs in zip(rows.covers(bodies), plain, strict=True):
        assert np.array_equal(ours, np.flatnonzero(theirs))
    long = [i for i, body in enumerate(bodies) if len(body) == 4]
    first = np.where(plain[long].any(axis=0), plain[long].argmax(axis=0), -1)
    assert np.array_equal(rows.first_met([bodies[i] for i in long]), first)


@pytest.mark.parametrize("seed", range(5))
def test_harmful_rules_go_one_at_a_time(seed):
    rng = np.random.default_rng(seed)
    met = np.vstack([rng.random((40, 200)) < 0.1, np.ones(200, bool)])
    classes, labels, weights = (rng.integers(3, size=n) for n in (41, 200, 200))

    def errors(rules):
        return weights @ (classes[rules][met[rules].argmax(axis=0)] != labels)

    kept = list(range(41))
    while fewer := [
        rest
        for i in range(len(kept) - 1)
        if errors(rest := kept[:i] + kept[i + 1 :]) < errors(kept)
    ]:
        kept = fewer[0]
    covers = list(map(np.flatnonzero, met[:-1]))
    assert without_harmful(covers, classes, labels, weights / 4) == kept[:-1]


def test_fishers_tail():
    tables = np.random.default_rng(0).geometric([[[0.3]], [[0.01]], [[0.001]]], (3, 60, 4)) - 1.0
    a, b, c, d = (tables := tables.reshape(-1, 4)).T
    expected = np.nan_to_num(hypergeom.sf(a - 1, a + b + c + d, a + c, a + b), nan=1)
    assert fisher_tail(tables[:, :2], tables[:, 2:]) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_weights_count_as_cases(seed):
    X, y = random_table(seed)
    weights = np.random.default_rng(seed).integers(4, size=len(y))
    copies = np.repeat(np.arange(len(y)), weights)
    assert list(fit(X, y, weights)) == list(fit(X.iloc[copies], y[copies]))


def test_only_the_seed_changes_the_rules(monkeypatch):
    X, y = random_table(1, n=3000)
    rules, order = fit(X, y), np.random.default_rng(0).permutation(len(y))
    assert list(fit(X.iloc[order], y[order], n_jobs=2)) == list(rules)
    assert any(list(fit(X, y, random_state=seed)) != list(rules) for seed in range(1, 6))
    monkeypatch.setattr(coverage, "_MOST_BITS_AT_ONCE", 0)
    monkeypatch.setattr(coverage, "_FEWEST_SETS_AT_ONCE", 40)
    in_batches = fit(X, y)
    assert list(in_batches) == list(rules)
    assert in_batches.trace.equals(rules.trace)


@pytest.mark.parametrize("splits", ["multiway", "subsets", "binary"])
def test_a_rule_per_leaf_classifies_as_the_tree(splits):
    X, y = random_table(2, n=600, unknown=0)
    tree = c45.C45Classifier(categorical_splits=splits, pruning=None).fit(X, y).tree_
    rules = from_tree(tree)
    assert len(rules) == tree.n_leaves
    assert (rules.matches(X).sum(axis=1) == 1).all()
    assert [rules[i].leaf for i in rules.apply(X)] == tree.apply(X).tolist()
    assert rules.predict(X).tolist() == tree.predict(X).tolist()
    assert rules.predict_proba(X) == pytest.approx(tree.predict_proba(X))
    for rule in rules:
        kinds = [(c.attribute, c.column.is_categorical or c.op) for c in rule.conditions]
        assert len(set(kinds)) == len(kinds)
    if splits == "multiway":
        new, _ = random_table(3, unknown=0)
        assert rules.predict(new).tolist() == tree.predict(new).tolist()
