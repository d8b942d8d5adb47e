"""The columns that `c45 predict` adds on request: copies, the leaf and the rule."""

import csv
import io
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import c45
from c45.export import predictions
from c45.tree.premises import rule_texts

IDS = ["00123", "1.50", "NA", "a, b", "12345678901234567890", "?"]
SIZES = [1, 9, 1, 9, 1, 9]


def rows_of(run):
    assert (run.status, run.err) == (0, "")
    return list(csv.reader(io.StringIO(run.out)))


@pytest.fixture
def model(fit, write):
    write("train.csv", "size,kind\n" + "1,a\n9,b\n" * 3)
    assert fit("train.csv", "--save", "m.json").status == 0


@pytest.mark.parametrize("file", ["t.csv", "t.csv.gz", "t.parquet", "t.xlsx", "t.arff", "t.data"])
def test_a_column_is_copied_as_it_is_spelled(model, predict, write, file):
    frame = pd.DataFrame({"id": IDS, "size": SIZES})
    if file == "t.arff":
        head = "@relation t\n@attribute id string\n@attribute size numeric\n@data\n"
        cells = [text if text == "?" else repr(text) for text in IDS]
        write(file, head + "".join(map("{},{}\n".format, cells, SIZES)))
    elif file == "t.data":
        write("t.names", "a, b.\nid: ignore.\nsize: continuous.\n")
        cells = [text.replace(",", "\\,") for text in IDS]
        write(file, "".join(map("{},{},?\n".format, cells, SIZES)))
    else:
        form = {"t.parquet": "parquet", "t.xlsx": "excel"}.get(file, "csv")
        getattr(frame, f"to_{form}")(file, index=False)
    rows = rows_of(predict("m.json", file, "--copy", "id", "--copy", "size"))
    expected = zip(IDS, map(str, SIZES), "ababab", strict=True)
    assert rows == [["id", "size", "kind"], *map(list, expected)]


def test_copies_keep_their_spaces_and_cannot_run(model, predict, write):
    write("t.csv", '=id,size\n=1+1,1\n" x ",9\n,1\n"NA",1\n-7,1\n')
    cells = [row[0] for row in rows_of(predict("m.json", "t.csv", "--copy", "=id"))]
    assert cells == ["'=id", "'=1+1", " x ", "", "NA", "-7"]


def test_typed_columns_lose_no_digits_and_gain_none(model, predict):
    columns = {
        "long": [2**62 + 1, None],
        "price": [Decimal("12345678901234567.10"), None],
        "narrow": pa.array([0.1, None], pa.float32()),
        "day": [pd.Timestamp("2024-01-31"), None],
        "town": pa.array(["Bonn", None]).dictionary_encode(),
    }
    parquet.write_table(pa.table({**columns, "size": [1, 9]}), "t.parquet")
    rows = rows_of(predict("m.json", "t.parquet", *(f"--copy={name}" for name in columns)))
    assert rows[1] == [str(2**62 + 1), "12345678901234567.10", "0.1", "2024-01-31", "Bonn", "a"]
    assert rows[2] == [""] * 5 + ["b"]


def test_copies_stay_with_their_rows_through_many_pieces(model, predict, write, monkeypatch):
    monkeypatch.setattr(predictions, "_CELLS_AT_ONCE", 999)
    sizes = {f"{i:0200}": "19"[i % 7 > 2] for i in range(15_000)}
    write("t.csv", "id,size\n" + "".join(f"{key},{size}\n" for key, size in sizes.items()))
    assert len(list(c45.formats.read_chunks("t.csv", c45.load("m.json").tree_.schema))) > 1
    rows = rows_of(predict("m.json", "t.csv", "--copy", "id"))
    assert rows[1:] == [[key, "ab"[size == "9"]] for key, size in sizes.items()]


def test_the_leaf_and_the_rule(fit, predict):
    fit("vote", "--save", "m.json")
    (X, y), tree = c45.datasets.load("vote"), c45.load("m.json").tree_
    flags = ["--copy", y.name, "--name", "guess", "--leaf", "--rule", "--proba"]
    names, *rows = rows_of(predict("m.json", "vote", *flags))
    assert names == [y.name, "guess", "P(democrat)", "P(republican)", "leaf", "rule"]
    actual, guesses, _, _, leaves, rules = map(list, zip(*rows, strict=True))
    assert (actual, guesses) == (y.tolist(), tree.predict(X).tolist())
    assert list(map(int, leaves)) == tree.apply(X).tolist()
    assert rules == rule_texts(tree, tree.apply(X))


def test_a_rule_set_gives_the_rule_that_decided(predict):
    X, y = c45.datasets.load("vote")
    c45.save(model := c45.C45RulesClassifier().fit(X, y), "m.json")
    fired = model.rules_.apply(X)
    assert -1 in fired
    premises = [*(rule.premise.replace(" = ", " is ") for rule in model.rules_), "otherwise"]
    expected = [premises[i] for i in fired]
    assert [row[1] for row in rows_of(predict("m.json", "vote", "--rule"))[1:]] == expected


def test_a_rule_set_and_a_tree_word_a_rule_alike(predict, write):
    write("t.csv", "x,y\n" + "1,a\n2,b\n3,a\n" * 10)
    for learner in (c45.C45Classifier, c45.C45RulesClassifier):
        c45.save(learner().fit(*c45.read("t.csv")), "m.json")
        assert rows_of(predict("m.json", "t.csv", "--rule"))[2][1] == "x is over 1 but at most 2"


@pytest.mark.parametrize(
    ("learner", "flags", "message"),
    [
        (c45.C45Classifier, "--copy id", "--copy id needs a column called 'id', but the file has"),
        (c45.C45Classifier, "--copy kind", "another name, as in --name predicted_kind."),
        (c45.C45Classifier, "--name rule --rule", "Two columns would be called 'rule'"),
        (c45.C45Classifier, "--copy leaf --leaf", "--copy leaf has the name of a column that"),
        (c45.C45RulesClassifier, "--leaf", "A rule set has no leaves. Pass only --rule."),
        (c45.C45BoostClassifier, "--rule", "no single leaf or rule. Drop --rule"),
    ],
)
def test_errors_come_before_any_output(predict, write, learner, flags, message):
    write("t.csv", "leaf,kind\n" + "1,a\n9,b\n" * 10)
    c45.save(learner().fit(*c45.read("t.csv")), "m.json")
    status, out, err = predict("m.json", "t.csv", *flags.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
