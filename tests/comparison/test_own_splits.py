"""The user's splits give scikit-learn's scores, and the splits that were used come back."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import model_selection as selection
from sklearn.naive_bayes import GaussianNB

import c45
from c45 import C45Classifier, InputError, compare
from c45.cli import main

LEARNERS = {"c45": C45Classifier(), "rep": C45Classifier(pruning="rep"), "bayes": GaussianNB()}
X, Y = c45.datasets.load("diabetes")


def assert_scored_on(result, splits):
    for name, learner in LEARNERS.items():
        expected = 1 - selection.cross_val_score(learner, X, Y, cv=splits)
        assert result.scores.error[result.scores.learner == name].tolist() == pytest.approx(
            expected
        )


@pytest.mark.parametrize(
    "splitter",
    [
        selection.KFold(3),
        selection.TimeSeriesSplit(3),
        selection.StratifiedShuffleSplit(3, train_size=0.4, test_size=0.2, random_state=1),
    ],
)
def test_splitters_lists_generators_and_dicts(splitter):
    pairs = list(splitter.split(X, Y))
    for splits in (splitter, pairs, iter(pairs), {"diabetes": splitter}):
        result = compare(LEARNERS, "diabetes", splits=splits)
        assert_scored_on(result, pairs)
    for used, given in zip(result.splits["diabetes"], pairs, strict=True):
        assert [rows.tolist() for rows in used] == [sorted(rows) for rows in given]
    train, test = np.sum([[len(rows) for rows in pair] for pair in pairs], axis=0)
    assert result.test_to_train == {"diabetes": test / train}
    assert result.method == "3 given splits"


@pytest.mark.parametrize(
    "design", [{"folds": 3}, {"test_share": 0.3}, {"splits": selection.ShuffleSplit(2)}]
)
def test_the_splits_given_back_are_those_used(design):
    first, second = (compare(LEARNERS, "diabetes", repeats=2, **design) for _ in range(2))
    assert_scored_on(first, second.splits["diabetes"])


def test_a_given_split_takes_all_of_a_rows_copies():
    counts, train, test = np.arange(len(Y)) % 3 + 1, np.arange(300), np.arange(500, 700)
    result = compare(LEARNERS, {"d": (X, Y, counts)}, splits=[(train, test)], weight_kind="counts")
    model = C45Classifier(weight_kind="counts").fit(X.iloc[train], Y.iloc[train], counts[train])
    expected = 1 - model.score(X.iloc[test], Y.iloc[test], counts[test])
    assert result.scores.error[0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("design", "complaint"),
    [
        ({"splits": 5}, "found no splits"),
        ({"splits": "kfold"}, "found no splits"),
        ({"splits": []}, "found no splits"),
        ({"splits": selection.KFold}, "found no splits"),
        ({"splits": {"vote": [([0], [1])]}}, "'iris': found no splits"),
        ({"splits": ([0, 1], [2, 3])}, "split 0 is not two lists"),
        ({"splits": [([0], [1]), ([0], [])]}, "split 1 is not two lists"),
        ({"splits": [([True, False], [False, True])]}, "not two lists"),
        ({"splits": [([0], [150])]}, "from 0 to 149"),
        ({"splits": [([-1], [1])]}, "from 0 to 149"),
        ({"splits": [([0, 7], [7])]}, "row 7 more than once"),
        ({"splits": selection.GroupKFold(2)}, "GroupKFold could not split"),
        ({"splits": [([0], [1])], "test_share": 0.5}, "no effect"),
        ({"pruning_share": 1}, "pruning_share"),
    ],
)
def test_refusals(design, complaint):
    with pytest.raises(InputError, match=complaint):
        compare(LEARNERS, "iris", **design)


def test_no_design_reuses_anothers_results(tmp_path):
    file, train, test = tmp_path / "results.jsonl", np.arange(500), np.arange(500, len(Y))
    designs = [
        {"splits": [(train, test)]},
        {"splits": [(train[:300], test)]},
        {"splits": [(train, test)], "pruning_share": 0.3},
        {"splits": [(train, test)], "pruning_share": 0.4},
    ]
    kept = compare(LEARNERS, "diabetes", **designs[2]).pruning_sets["diabetes"][0]
    designs.append({"splits": [(np.setdiff1d(train, kept), test)]})  # It grows the same trees.
    for count, design in enumerate(designs, 1):
        for _ in range(2):
            compare(LEARNERS, "diabetes", results=file, **design)
            assert len(file.read_text().splitlines()) == 1 + count * len(LEARNERS)


def test_the_plain_t_test_is_scipys():
    result = compare(LEARNERS, "diabetes", repeats=8, test_share=0.3)
    errors = result.scores.pivot(index="repeat", columns="learner", values="error")
    plain, corrected = result.summary(t_test="plain"), result.summary()
    for name in ("rep", "bayes"):
        expected = stats.ttest_rel(errors[name], errors["c45"]).pvalue
        assert plain.p_values[name].item() == pytest.approx(expected)
        assert plain.standard_errors[name].item() == pytest.approx(stats.sem(errors[name]))
    assert plain.to_frame().corrected_p_value.equals(corrected.to_frame().p_value)
    assert "plain paired t-test" in str(plain)
    assert "Plain paired t-test against c45" in result.to_html(t_test="plain")
    with pytest.raises(InputError, match="t_test"):
        result.summary(t_test="welch")


def test_the_command_saves_and_reads_splits(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = "compare vote iris -l optimal -l mep:m=[1,64],min_cases=1 --pruning-share 0.3"
    assert not main(f"{command} --repeats 2 --folds 3 --save-splits s --scores a".split())
    assert not main(f"{command} --splits s --scores b --metric leaves --t-test plain".split())
    first, second = (pd.read_csv(name)[["error", "leaves"]] for name in "ab")
    assert len(first) == 24
    assert first.equals(second)
    assert len(json.loads((tmp_path / "s").read_text())["iris"]) == 6
    printed = capsys.readouterr().out
    assert all(words in printed for words in ("6 given splits", "over/tie/under", "if corrected"))

    assert main(f"{command} --splits s --scores s".split())
    assert "would overwrite" in capsys.readouterr().err
    assert main(f"{command} --splits a".split())
    assert "--splits a is not a JSON list" in capsys.readouterr().err
    assert main(f"{command} --splits absent".split())
    assert "absent" in capsys.readouterr().err
