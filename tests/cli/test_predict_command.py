"""`c45 fit --save` and `c45 predict`."""

import io
import subprocess
import sys

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import c45
from c45.export import predictions

TRAIN = "code,size,kind\n" + "01,1,a\n01,2,a\nx,1,b\nx,2,b\nx,3,b\n" * 2


@pytest.fixture
def model(fit, write):
    write("train.csv", TRAIN)
    assert fit("train.csv", "--save", "m.json").status == 0


def test_the_command_and_the_estimator_agree(fit, predict, monkeypatch):
    monkeypatch.setattr(predictions, "_CELLS_AT_ONCE", 50)
    fit("labor", "--save", "m.json", "--confidence", 0.1)
    X, y = c45.datasets.load("labor")
    expected = c45.C45Classifier(pruning=c45.pruning.EBP(0.1)).fit(X, y)
    assert c45.load("m.json").get_params() == expected.get_params()
    out = predict("m.json", "labor", "--proba").out
    table = pd.read_csv(io.StringIO(out), dtype=str)
    assert list(table) == ["class", "P(bad)", "P(good)"]
    assert_array_equal(table["class"], expected.predict(X))
    assert_array_equal(table.iloc[:, 1:].map(float), expected.predict_proba(X))


def test_id3_has_the_settings_of_the_estimator(fit):
    fit("golf", "--id3", "--save", "m.json")
    assert c45.load("m.json").get_params() == c45.ID3Classifier().get_params()


def test_a_saved_cart_tree_loads_as_its_estimator(fit):
    fit("golf", "--cart", "--save", "m.json")
    model = c45.load("m.json")
    assert type(model) is c45.CARTClassifier
    assert model.get_params() == c45.CARTClassifier().get_params()


def test_columns_go_by_name_with_the_models_types(model, predict, write, folder):
    write("new.csv", "extra,size,code\nu,1,01\nv,1,02\nw,?,?\n")
    unseen = "Warning: Column 'code' has '02', which training never saw. That counts as unknown.\n"
    assert predict("m.json", "new.csv", "--proba", "--output", "out.csv") == (0, "", unseen)
    assert (folder / "out.csv").read_text() == "kind,P(a),P(b)\na,1.0,0.0\n" + "b,0.4,0.6\n" * 2


def test_empty_rows_keep_their_place(model, predict, write):
    write("new.csv", "code,size\n,\n01,1\n\n , \n01,2\n,\n\n")
    assert predict("m.json", "new.csv").out.split() == ["kind", "b", "a", "b", "a"]


def test_a_tree_too_large_to_save_is_told(fit, folder, monkeypatch):
    monkeypatch.setattr("c45.persistence.checks.MAX_NODES", 20)
    assert fit("vote", "--save", "pruned.json").status == 0
    assert "Save it without --full" in fit("vote", "--save", "m.json", "--full").err
    run = fit("soybean", "--save", "m.json")
    assert (run.status, "not saved, because the model is too large" in run.err) == (1, True)
    assert not (folder / "m.json").exists()


def test_a_bad_file_leaves_the_old_output(model, predict, write, folder):
    write("new.csv", "size,other\n1,2\n")
    write("out.csv", "old")
    assert "'code'" in predict("m.json", "new.csv", "--output", "out.csv").err
    assert (folder / "out.csv").read_text() == "old"


def test_inputs_are_never_overwritten(model, fit, predict, folder):
    for run in [
        fit("train.csv", "--save", "./train.csv"),
        fit("golf", "--test", "train.csv", "--save", "train.csv"),
        predict("m.json", "train.csv", "--output", "train.csv"),
        predict("m.json", "train.csv", "--output", "m.json"),
    ]:
        assert (run.status, "would overwrite" in run.err) == (1, True)
    assert (folder / "train.csv").read_text() == TRAIN


def test_an_unwritable_path_is_told_before_the_data_is_read(fit):
    run = fit("absent.csv", "--save", "nowhere/m.json")
    assert run.err == "Error: nowhere/m.json: No such file or directory.\n"


def test_formulas_are_written_as_text(predict, write):
    labels = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x", " =A1", "+", "-1", "<=50K", 'a,"b"']
    X = pd.DataFrame({"n": range(len(labels))})
    c45.save(c45.ID3Classifier().fit(X, pd.Series(labels, name="=head")), "m.json")
    write("new.csv", X.to_csv(index=False))
    table = pd.read_csv(io.StringIO(predict("m.json", "new.csv").out))
    assert table["'=head"].tolist() == [f"'{label}" for label in labels[:5]] + labels[5:]


def test_standard_input_without_scikit_learn(model):
    code = """
import sys, c45.cli
assert c45.cli.main(["predict", "m.json", "-"]) == 0
c45.save(c45.persistence.load_predictor("m.json"), "tree.json")
assert c45.load("tree.json").n_nodes == 3 and "sklearn" not in sys.modules
"""
    out = subprocess.check_output([sys.executable, "-c", code], input=b"code,size\nx,1\n01,9\n")
    assert out == b"kind\nb\na\n"


def test_csv_is_not_written_under_a_workbooks_name(model, predict, write, folder):
    write("new.csv", "size,code\n1,01\n")
    run = predict("m.json", "new.csv", "--output", "out.xlsx")
    assert (run.status, (folder / "out.xlsx").exists()) == (1, False)
    assert "End its name with .csv" in run.err
