"""Numbers with a leading zero are codes, in a file as in a frame."""

import sqlite3
from contextlib import closing

import pandas as pd
import pytest

import c45
from c45.formats import read_table
from c45.schema import encode_training


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["02134", "2134", "90210"], "categorical"),
        (["038.9", "38.9", "38.90"], "categorical"),
        (["038.9", "38.9", "V27"], "categorical"),
        (["0", "0.5", "-01"], "numeric"),
    ],
)
def test_a_file_and_a_frame_agree(tmp_path, suffix, cells, kind):
    frame, path = pd.DataFrame({"c": cells * 2, "y": [*"ababab"]}), tmp_path / f"t.{suffix}"
    getattr(frame, f"to_{suffix}")(path, index=False)
    schema = encode_training(*c45.read(path)).schema
    assert schema.attributes == encode_training(frame[["c"]], frame["y"]).schema.attributes
    assert schema.kinds == {"c": kind}


def test_a_code_far_down_a_file(write, small_pieces):
    cells = ["2134", "90210", "?"] * 200 + ["02134"]
    table = read_table(write("t.csv", "zip,y\n" + "".join(f"{cell},a\n" for cell in cells)))
    assert table.X["zip"].value_counts().to_dict() == {"2134": 200, "90210": 200, "02134": 1}
    assert "'zip' holds codes such as '02134'." in table.summary


def test_a_code_far_below_fractions_keeps_their_spelling(write, small_pieces):
    path = write("t.csv", "icd,y\n" + "38.90,a\n38.9,a\n" * 300 + "038.9,a\n")
    assert c45.read(path)[0]["icd"].unique().tolist() == ["38.90", "38.9", "038.9"]
    assert c45.read(path, numeric="icd")[0]["icd"].unique().tolist() == [38.9]


def test_what_is_declared_or_named_stays_numeric(write):
    path = write("t.csv", "n,y\n07,a\n8,b\n")
    assert c45.read(path, numeric="n")[0]["n"].tolist() == [7, 8]
    assert c45.read(path, missing="07")[0]["n"].dropna().tolist() == [8]
    arff = "@relation r\n@attribute n numeric\n@attribute y {a}\n@data\n07,a\n8,a\n"
    assert c45.read(write("t.arff", arff))[0]["n"].tolist() == [7, 8]


def test_classes_that_are_codes(write):
    assert c45.read(write("t.csv", "x,y\n1,038.9\n2,38.9\n"))[1].tolist() == ["038.9", "38.9"]


def test_codes_that_a_library_read_as_numbers(write):
    path = write("t.csv", "zip,y\n" + "02134,b\n10001,a\n10001,a\n" * 4)
    model = c45.C45Classifier().fit(*c45.read(path))
    assert model.predict(pd.read_csv(path)).tolist() == [*"baa"] * 4
    assert model.predict(pd.read_csv(path).astype(str)).tolist() == [*"baa"] * 4
    with closing(sqlite3.connect(":memory:")) as database:
        pd.read_csv(path).to_sql("t", database)
        answers = pd.read_sql(c45.export.to_sql(model, table="t"), database)
    assert answers["prediction"].tolist() == [*"baa"] * 4
    path = write("t.csv", "zip,y\n" + "02134,b\n2134,a\n" * 4)
    with pytest.raises(c45.InputError, match="but it held text such as '02134'"):
        c45.C45Classifier().fit(*c45.read(path)).predict(pd.read_csv(path))
