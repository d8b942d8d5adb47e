"""`c45 fit --segments` and `c45 segments`."""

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


def test_from_a_saved_model(fit, files):
    fit("train.csv", "--target", "party", "--save", "model.json")
    outputs = ["--output", "s.csv", "--gains", "g.svg", "--calibration", "c.svg"]
    assert main(["segments", "model.json", "test.csv", "--event", "democrat", *outputs]) == 0
    found = pd.read_csv("s.csv", index_col="leaf")
    test = files[300:]
    tree = c45.load("model.json").tree_
    expected = tree.segments(test.drop(columns="party"), test["party"], event="democrat")
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)
    for name in ("g.svg", "c.svg"):
        assert "class democrat" in ElementTree.parse(name).getroot().get("aria-label")


def test_the_printed_table_has_the_main_figures(fit, write, capsys):
    write("old.csv", "x,y\n" + "a,yes\n" * 3 + "a,no\n" + "b,no\n" * 6)
    write("new.csv", "x,y\na,yes\na,no\n")
    fit("old.csv", "--save", "model.json")
    assert main(["segments", "model.json", "new.csv"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "leaf  event  rows   rate  training rate  lift  rows so far  events so far",
        "1     yes       2  50.0%          75.0%  1.00       100.0%         100.0%",
        "2     yes       0                  0.0%             100.0%         100.0%",
        "",
        "leaf  rule",
        "1     x is a",
        "2     x is b",
    ]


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


def test_a_file_without_classes_is_told_of_no_flag_that_the_command_lacks(fit, write, capsys):
    write("data.csv", "x,y\n" + "1,a\n2,b\n" * 4)
    write("new.csv", "x\n1\n2\n")
    fit("data.csv", "--save", "m.json")
    assert main(["segments", "m.json", "new.csv"]) != 0
    assert capsys.readouterr().err.endswith("classes called 'y'. Add it, or rename it.\n")
