import gzip

import arff
import numpy as np
import pandas as pd
import pytest

import c45
from c45.formats import read_table

HEADER = (
    "@relation r\n@attribute x numeric\n@attribute c {b, a, unused}\n@attribute y {p, n}\n@data\n"
)


def cells(column):
    return [None if pd.isna(value) else value for value in column]


def assert_same_as_liac(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        expected = arff.load(file)
    X, y = c45.read(path)
    columns = [*(X[name] for name in X), y]
    for i, (column, (name, declared)) in enumerate(
        zip(columns, expected["attributes"], strict=True)
    ):
        assert column.name == name
        assert cells(column) == [row[i] for row in expected["data"]]
        if isinstance(declared, list):
            assert list(column.cat.categories) == declared
            assert not column.cat.ordered
        else:
            assert column.dtype == np.float64


@pytest.mark.parametrize("name", c45.datasets.names())
def test_bundled_sets_agree_with_another_reader(name):
    with c45.datasets.locate(name) as path:
        assert_same_as_liac(path)


@pytest.mark.parametrize("name", ["audiology", "autos", "colic", "credit-a", "heart-c", "sonar"])
def test_uci_sets_agree_with_another_reader(shared, name):
    assert_same_as_liac(shared / "uci" / f"{name}.arff")


def test_uci_sets_have_their_listed_shapes(shared):
    lines = (shared / "uci" / "README.md").read_text().splitlines()
    listed = [line.split("|")[1:7] for line in lines if line.startswith("| ") and ".arff" in line]
    assert len(listed) == 32
    for name, *figures in listed:
        X, y = c45.read(shared / "uci" / name.strip())
        numeric, categorical = (X.select_dtypes(kind).shape[1] for kind in ("float64", "category"))
        found = [len(X), numeric, categorical, len(y.cat.categories), X.isna().sum().sum()]
        assert found == [int(figure.split()[0]) for figure in figures], name


@pytest.mark.parametrize(
    "rows",
    [
        "1.5,a,p\n?,?,n\n",
        "1.5, a, p\r\n\r\n ?, ?, n",
        "1.5 a\tp\n? ? n\n",
        "% above\n1.5,a,p % beside, with a '\n  % between\n?,?,n\n%\n",
        "'1.5',\"a\",'p'\n?,?,\"n\"\n",
        "{0 1.5, 1 a}\n{0 ?, 1 ?, 2 n}\n",
        "1.5,a,p,{1}\n?,?,n, {1.0}\n",
    ],
)
@pytest.mark.parametrize("name", ["t.arff", "t.arff.gz", "t.txt"])
def test_ways_to_write_rows(write, name, rows):
    X, y = c45.read(write(name, "\ufeff" + HEADER + rows))
    assert (cells(X["x"]), cells(X["c"]), cells(y)) == ([1.5, None], ["a", None], ["p", "n"])
    assert list(X["c"].cat.categories) == ["b", "a", "unused"]


def test_quotes_and_escapes(write):
    values = r"""'?', 'a,b', "it's", 'O\'Neil', '50%', ' x ', 'a\tb\\', '{}', '', '\u00e9', 01"""
    rows = values.replace(", ", ",p\n") + ",p\n?,p\n"
    text = (
        f"@RELATION r\n@ATTRIBUTE '密度 (g)'{{ {values} }} % note\n@attribute y {{p,\n n}}\n@DATA\n"
    )
    X, y = c45.read(write("t.arff", text + rows))
    expected = ["?", "a,b", "it's", "O'Neil", "50%", " x ", "a\tb\\", "{}", "", "é", "01"]
    assert cells(X["密度 (g)"]) == [*expected, None]
    assert list(y.cat.categories) == ["p", "n"]


def test_a_quoted_question_mark_is_a_value_in_plain_rows_too(write):
    X, _ = c45.read(write("t.arff", HEADER.replace("unused", "'?'") + "1,'?',p\n2,?,n\n"))
    assert cells(X["c"]) == ["?", None]


def test_sparse_rows_leave_out_zero_and_the_first_value(write):
    X, y = c45.read(write("t.arff", HEADER + "{}\n{2 n, 0 3}\n"))
    assert (cells(X["x"]), cells(X["c"]), cells(y)) == ([0, 3], ["b", "b"], ["p", "n"])


def test_strings_dates_and_ranges(write):
    text = """@relation r
        @attribute s string
        @attribute iso date
        @attribute d date "dd/MM/yyyy 'at' HH:mm"
        @attribute n integer [1,10]
        @attribute y {p, n}
        @data
        'z z',2024-01-31T10:00:05,"02/03/2024 at 17:30",4,p
        007,?,?,5,n"""
    X, _ = c45.read(write("t.arff", text))
    assert list(X["s"].cat.categories) == ["007", "z z"]
    assert cells(X["iso"]) == [pd.Timestamp(2024, 1, 31, 10, 0, 5), None]
    assert cells(X["d"]) == [pd.Timestamp(2024, 3, 2, 17, 30), None]
    assert cells(X["n"]) == [4, 5]


def test_weights_are_returned_or_refused_but_never_dropped(write, small_pieces):
    path = write("t.arff", HEADER + "1,a,p\n" * 100 + "2,b,n,{2.5}\n{0 3}, {0}\n")
    assert read_table(path).weights.tolist() == [1] * 100 + [2.5, 0]
    with pytest.raises(c45.InputError, match=r"weights.*read_table"):
        c45.read(path)


def test_a_numeric_target_must_be_confirmed(write):
    path = write("t.arff", HEADER + "1,a,p\n2,b,n\n")
    with pytest.raises(c45.InputError, match=r"is numeric.*categorical=\['x'\]"):
        c45.read(path, target="x")
    assert cells(c45.read(path, target="x", categorical="x")[1]) == ["1", "2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,a,p\n2,z,p\n", "line 7, column 'c': 'z' is not among the declared values"),
        (HEADER + "1,a,p\n\n%\n1.2.3,a,p\n", "line 9, column 'x': '1.2.3' is not a plain number"),
        (HEADER + "True,a,p\nFalse,a,p\n", "line 6, column 'x': 'True' is not a plain number"),
        (HEADER + "1,a,p\n2,a\n", "line 7: found 2 values for 3 columns"),
        (HEADER + "1,a,p,p\n", "line 6: found 4 values for 3 columns"),
        (HEADER + ",a,p\n", "line 6: found 2 values"),
        (HEADER + "1,,p\n", "line 6: a value is empty"),
        (HEADER + "1,'a,p\n", "line 6: the quote"),
        (HEADER + "1,a,p,{-1}\n", "line 6: '-1' is no weight"),
        (HEADER + "{3 p}\n", r"line 6: a sparse row needs pairs of a column \(0 to 2"),
        (HEADER + "{0 1, 0 2}\n", "line 6: a sparse row"),
        (HEADER, "no rows of data"),
        (HEADER.replace("@data\n", ""), "no @data line"),
        (HEADER.replace("numeric", "relational"), "line 2, column 'x': a relational attribute"),
        (HEADER.replace("x numeric", "my x numeric"), "line 2, column 'my'.* in quotes"),
        (HEADER.replace("x numeric", "c numeric"), "two columns are called 'c'"),
        ("a,b\n1,2\n", "line 1: found 'a b'"),
    ],
)
def test_faults_are_placed(write, text, message):
    with pytest.raises(c45.InputError, match=f"t.arff.*{message}"):
        c45.read(write("t.arff", text))
