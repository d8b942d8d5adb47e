"""Categories and classes in several spellings, in memory and in files."""

import pandas as pd
import pytest

import c45
from c45.cli import main
from c45.formats import read_chunks, read_table

PLANS = ["pro", "Pro", "Pro", "PRO ", "Basic", "Basic", "basic", "Basic"]
OUTCOMES = ["stays", "stays", "STAYS", "stays.", "goes", "goes", "goes", "Goes"]
X, Y = pd.DataFrame({"x": list("aabb")}), ["low", "low", "high", "high"]


def saved(folder, **columns):
    pd.DataFrame(columns).to_csv(folder / "t.csv", index=False)
    return folder / "t.csv"


def test_a_frame_gets_the_commonest_spellings():
    table = pd.DataFrame({"plan": PLANS})
    with pytest.warns(c45.InputWarning, match="To keep them apart") as caught:
        model = c45.C45Classifier().fit(table, OUTCOMES)
    assert len(caught) == 2
    assert model.tree_.schema.attributes[0].values == ("Basic", "Pro")
    assert model.predict(table).tolist() == ["stays"] * 4 + ["goes"] * 4
    assert model.score(table, OUTCOMES) == 1


@pytest.mark.filterwarnings("error")
def test_a_file_gets_the_commonest_spellings(tmp_path):
    table = read_table(saved(tmp_path, plan=PLANS, y=OUTCOMES))
    assert table.X["plan"].tolist() == ["Pro"] * 4 + ["Basic"] * 4
    assert table.y.tolist() == ["stays"] * 4 + ["goes"] * 4
    assert "In 'plan', read 'PRO', 'pro', 'basic' as 'Pro', 'Pro', 'Basic'." in table.summary


@pytest.mark.filterwarnings("error")
def test_declared_and_named_columns_keep_their_spellings(tmp_path):
    model = c45.C45Classifier(categorical_features=["plan"])
    model.fit({"plan": PLANS}, pd.Categorical(OUTCOMES))
    assert (len(model.tree_.schema.attributes[0].values), len(model.classes_)) == (5, 5)
    table, y = c45.read(saved(tmp_path, plan=PLANS, y=OUTCOMES), categorical=["plan", "y"])
    assert (table["plan"].nunique(), y.nunique()) == (5, 5)


def test_short_codes_stay_apart_but_no_is_a_word(tmp_path):
    path = saved(tmp_path, gene=["Aa", "AA", "aa", "aa"], ok=["no", "No", "no", "Yes"], y=[*"aAaA"])
    with pytest.warns(c45.InputWarning, match="'gene': 'AA' and 'Aa' are read as two"):
        table, y = c45.read(path)
    assert (*table.nunique(), y.nunique()) == (3, 2, 2)


def test_a_comparison_joins_classes_once():
    sets = {"t": ({"x": [0] * 4 + [1] * 4}, OUTCOMES)}
    with pytest.warns(c45.InputWarning, match="'STAYS'") as caught:
        result = c45.compare({"id3": c45.ID3Classifier()}, sets, 4, 1)
    assert (len(caught), result.scores["error"].max()) == (1, 0)


def test_test_classes_match_in_any_spelling(tmp_path):
    model, labels = c45.C45Classifier().fit(X, Y), ["low.", "LOW", "high.", "new"]
    assert model.score(X, labels) == 0.75
    assert model.tree_.prune(c45.pruning.REP(), holdout=(X, [f"{y}." for y in Y])).n_leaves == 2
    table = read_table(saved(tmp_path, x=X["x"], y=labels), like=model.tree_.schema)
    assert table.y.tolist() == ["low", "low", "high", "new"]
    assert "The model has no class 'new'" in table.summary


def test_numbered_test_classes_may_end_in_a_point(tmp_path):
    schema = c45.C45Classifier().fit(X, [0, 0, 1, 1]).tree_.schema
    path = saved(tmp_path, x=["a", "b"], y=["0.", "1."])
    assert read_table(path, like=schema).y.tolist() == [0, 1]


def test_test_classes_that_match_none_are_an_error(tmp_path, capsys):
    model, labels = c45.C45Classifier().fit(X, Y), ["L", "L", "H", "H"]
    with pytest.raises(c45.InputError, match="but the model's classes are 'high', 'low'"):
        model.score(X, labels)
    with pytest.raises(c45.InputError, match="but the model's classes are 'high', 'low'"):
        model.tree_.prune(c45.pruning.REP(), holdout=(X, labels))
    with pytest.raises(c45.InputError, match="No hold-out row has a class that the tree knows"):
        model.tree_.prune(c45.pruning.REP(), holdout=(X, ["L"] * 4))
    train = saved(tmp_path, x=X["x"], y=Y).rename(tmp_path / "train.csv")
    test = saved(tmp_path, x=X["x"], y=labels)
    assert main(["fit", str(train), "--test", str(test)]) == 1
    assert "column 'y': found 'L', 'H', but the model's" in capsys.readouterr().err
    assert len(next(read_chunks(test, model.tree_.schema)).X) == 4  # Predicting needs no classes.
