"""`c45 fit --segments` and `c45 segments`."""

import io
from xml.etree import ElementTree

import pandas as pd
import pytest

import c45
from c45.cli import main


@pytest.fixture
def files():
    X, y = c45.datasets.load("vote")
    table = X.assign(party=y, size=[1.5, 2.5, 4] * 145)
    table[:300].to_csv("train.csv", index=False)
    table[300:].to_csv("test.csv", index=False)
    return table


def test_fit_counts_real_rows_of_both_files(fit, files):
    flags = ["--target", "party", "--weights", "size", "--save", "model.json"]
    assert fit("train.csv", *flags, "--test", "test.csv", "--segments", "s.csv").status == 0
    table, model = pd.read_csv("s.csv", index_col="leaf"), c45.load("model.json")
    for prefix, rows in (("training_", files[:300]), ("", files[300:])):
        expected = rows.groupby(model.apply(rows.iloc[:, :-2]))["size"].agg(["size", "sum"])
        found = table.loc[expected.index, [f"{prefix}rows", f"{prefix}weight"]]
        assert found.to_numpy().tolist() == expected.to_numpy().tolist()


def test_from_a_saved_model(fit, files, capsys):
    fit("train.csv", "--target", "party", "--save", "model.json")
    charts = ["--gains", "g.svg", "--calibration", "c.svg"]
    assert main(["segments", "model.json", "test.csv", "--event", "democrat", *charts]) == 0
    found = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="leaf")
    test = files[300:]
    tree = c45.load("model.json").tree_
    expected = tree.segments(test.drop(columns="party"), test["party"], event="democrat")
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)
    for name in ("g.svg", "c.svg"):
        assert "class democrat" in ElementTree.parse(name).getroot().get("aria-label")


def test_the_file_is_safe_and_legible_in_a_spreadsheet(fit, write, folder):
    write("data.csv", "=cmd(),好瓜\n" + "1,=1+1\n2,是\n" * 4)
    fit("data.csv", "--segments", "s.csv", "--event", "=1+1")
    text = (folder / "s.csv").read_text("utf-8")
    assert text.startswith("\ufeffleaf,rule,")
    assert "1,'=cmd() is at most 1,'=1+1,'=1+1,1.0,4,4," in text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--segments", "s.xlsx"], "End its name with .csv"),
        (["--segments", "train.csv"], "would overwrite"),
        (["--segments", "s.csv", "--boost"], "does not go with --boost"),
    ],
)
def test_refusals(fit, files, flags, message):
    assert message in fit("train.csv", *flags).err
