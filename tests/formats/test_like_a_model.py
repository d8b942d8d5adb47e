from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import c45
from c45.formats import read_chunks, read_table
from c45.schema import Attribute, Schema

SCHEMA = Schema(
    (
        Attribute("zip", "categorical", ("01", "1", "x")),
        Attribute("rooms", "categorical", (2, 3)),
        Attribute("new", "boolean", (False, True)),
        Attribute("size", "ordered", ("small", "large")),
        Attribute("area", "numeric"),
        Attribute("built", "date"),
    ),
    classes=np.array([0, 1]),
    class_order=np.array([0, 1]),
    target="y",
)
HEADER = "y,extra,built,area,size,new,rooms,zip\n"
ROWS = "1,a,2020-01-31,5,large,TRUE,3.0,01\n7,b,,,small,,9,1\n"


def test_columns_are_matched_by_name_and_typed_as_in_training(write):
    table = read_table(write("t.csv", HEADER + ROWS), like=SCHEMA)
    assert list(table.X) == SCHEMA.names
    assert table.X.iloc[0].tolist() == ["01", 3, True, "large", 5, pd.Timestamp(2020, 1, 31)]
    assert table.X.iloc[1].isna().tolist() == [False, False, True, False, True, True]
    assert list(table.X["rooms"].cat.categories) == [2, 3, "9"]
    assert list(table.y) == [1, "7"]


def test_dates_get_the_time_zone_that_they_had_in_training(write):
    schema = replace(SCHEMA, attributes=(Attribute("at", "date", utc=True),))
    table = read_table(write("t.csv", "at,y\n2024-01-01T10:00+02:00,1\n"), like=schema)
    assert table.X["at"][0] == pd.Timestamp("2024-01-01 08:00", tz="UTC")


def test_chunks_add_up_to_the_table(write, small_pieces):
    path = write("t.csv", HEADER + ROWS * 50)
    chunks, whole = list(read_chunks(path, SCHEMA)), read_table(path, like=SCHEMA)
    assert max(len(chunk.X) for chunk in chunks) < len(whole.X) / 4
    joined = pd.concat([chunk.X.astype(object) for chunk in chunks])
    pd.testing.assert_frame_equal(joined, whole.X.astype(object))


def test_only_chunks_may_lack_the_target(write):
    path = write("t.csv", "".join(line[2:] for line in (HEADER + ROWS).splitlines(True)))
    (chunk,) = read_chunks(path, SCHEMA)
    assert chunk.y.isna().tolist() == [True, True]
    with pytest.raises(c45.InputError, match="no column of classes called 'y'"):
        read_table(path, like=SCHEMA)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER.replace("area", "aera") + ROWS, "the model needs a column called 'area'"),
        (HEADER + ROWS.replace(",5,", ",big,"), "line 2, column 'area': 'big' is not a plain"),
        (HEADER + ROWS.replace("TRUE", "maybe"), "line 2, column 'new': 'maybe' is neither"),
    ],
)
def test_a_file_that_does_not_fit(write, text, message):
    with pytest.raises(c45.InputError, match=message):
        read_table(write("t.csv", text), like=SCHEMA)


@pytest.mark.parametrize("header", ["column1,column2\n", ""])
def test_empty_rows_keep_their_place_across_pieces(write, small_pieces, header):
    X = pd.DataFrame({"column1": [1.0, 2.0], "column2": [1.0, 2.0]})
    schema = c45.C45Classifier().fit(X, ["a", "b"]).tree_.schema
    lines = [","] + ["1,2"] * 300 + [","] * 300 + ["3,4", ","] * 99 + ["5,6"] * 300
    path = write("t.csv", header + "\n".join(lines + [","] * 300))
    read = pd.concat(table.X for table in read_chunks(path, schema))
    assert read["column1"].isna().tolist() == [line == "," for line in lines]
