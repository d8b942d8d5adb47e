import pandas as pd
import pytest

import c45

NAMES = r"""| A comment: with a colon
Play, Don't  Play.  | the classes

wind speed: continuous
id: ignore.
sky: sunny, a\,b,
     v1.5, U.S\..
colour: discrete 5.
"""
DATA = r"""|comment
1.5, x1, sunny, red, Play.
.5,2,a\,b,blue,Don't Play | comment

?, 3, U.S\., ?, Play."""


@pytest.mark.parametrize("given", ["t", "t.names", "t.data.gz"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_syntax(write, tmp_path, given, line_end):
    write("t.names", NAMES.replace("\n", line_end))
    write("t.data.gz", DATA.replace("\n", line_end))
    X, y = c45.read(tmp_path / given)
    expected = {
        "wind speed": [1.5, 0.5, None],
        "sky": pd.Categorical(["sunny", "a,b", "U.S."], ["sunny", "a,b", "v1.5", "U.S."]),
        "colour": pd.Categorical(["red", "blue", None], ["red", "blue"]),
    }
    pd.testing.assert_frame_equal(X, pd.DataFrame(expected))
    assert list(y) == ["Play", "Don't Play", "Play"]
    assert list(y.cat.categories) == ["Play", "Don't Play"]


def test_a_test_file_uses_the_names_beside_it(write):
    write("t.v2.names", NAMES)
    X, y = c45.read(write("t.v2.test", "7,1,v1.5,red,Play.\n"))
    assert (X.iloc[0].tolist(), y[0]) == ([7, "v1.5", "red"], "Play")


def test_the_first_entry_may_name_the_column_of_classes(write):
    write("t.names", "ill.\nill: no, yes.\nage: continuous.\n")
    X, y = c45.read(write("t.data", "yes,30\n"))
    assert (list(X), y.name, y[0]) == (["age"], "ill", "yes")


@pytest.mark.parametrize("prose", [None, "1. Title: Plants\n\n2. Sources: a, b\nA2: continuous.\n"])
@pytest.mark.filterwarnings("ignore:.*line 4. this declares a column:c45.InputWarning")
def test_uci_data_has_no_header(write, prose):
    if prose:
        write("t.names", prose)
    X, y = c45.read(write("t.data", "5.1,low,a\n4.9,high,b\n?,low,a\n\n"))
    assert list(X) == ["column1", "column2"]
    assert (X["column1"][0], list(y)) == (5.1, ["a", "b", "a"])


@pytest.mark.parametrize(
    ("stem", "training", "test"),
    [("labor-neg", 40, 17), ("crx", 490, 200), ("hypo", 2514, 1258), ("adult", 32561, 16281)],
)
def test_the_original_files(shared, stem, training, test):
    folder = shared / "uci" / "c45-format"
    X, _ = c45.read(folder / stem)
    X_test, _ = c45.read(next(folder.glob(f"{stem}.test*")))
    assert (len(X), len(X_test)) == (training, test)
    assert X.dtypes.equals(X_test.dtypes)


@pytest.mark.parametrize(
    ("names", "data", "message"),
    [
        (NAMES, "1,1,sunny,red,Play\n1,1,sunny,Play\n", "t.data, line 2: found 4 values for 5"),
        (NAMES, "1,1,sunny,red,play\n", "t.data, line 1, column 'class': 'play' is not among"),
        (NAMES, "1x,1,sunny,red,Play\n", "line 1, column 'wind speed': '1x' is not a plain"),
        (NAMES, "1,1,sunny,red,Play. 2,2\n", "line 1: the row goes on after 'Play.'"),
        (NAMES, ",,,,\n", "line 1: a value is empty"),
        (NAMES.replace("continuous", "continous"), DATA, "t.names, line 4, column 'wind speed'"),
        ("a: continuous.\nb: x, y.\n", "1,x\n", "t.names, line 1: the classes must come first"),
    ],
)
def test_faults_are_placed(write, names, data, message):
    write("t.names", names)
    with pytest.raises(c45.InputError, match=message):
        c45.read(write("t.data", data))


def test_names_without_data(write):
    with pytest.raises(c45.InputError, match=r"beside it, in t\.data"):
        c45.read(write("t.names", NAMES))


def test_an_empty_names_file_is_not_taken_for_prose(write):
    write("t.names", "")
    with pytest.raises(c45.InputError, match=r"t\.names: the file is empty"):
        c45.read(write("t.data", "1,a\n2,b\n"))
