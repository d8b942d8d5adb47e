import io
import random
import re
import unicodedata

import numpy as np
import pandas as pd
import pytest

import c45
from c45.formats import read_table

CLEAN = """sky,heat,pay,day,play
sun,85.5,1200,2024-01-15,no
None,-6.25,35000,2024-02-20,yes
café,70,,2023-12-01,yes
sun,64.75,900,,no
"""
EXPECTED = pd.DataFrame(
    {
        "sky": pd.Categorical(["sun", "None", "café", "sun"], ["None", "café", "sun"]),
        "heat": [85.5, -6.25, 70, 64.75],
        "pay": [1200, 35000, np.nan, 900],
        "day": np.array(["2024-01-15", "2024-02-20", "2023-12-01", "NaT"], "datetime64[us]"),
    }
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "clean": CLEAN,
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r").rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",,", ",?,").replace(",", " \t "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("35000", "35.000"),
    "thousands spaces": EUROPEAN.replace("35000", "35\xa0000"),
    "thousands commas": CLEAN.replace("35000", '"35,000"'),
    "currency": CLEAN.replace("35000", '"$35,000.00"').replace("1200", "$ 1200"),
    "currency last": EUROPEAN.replace("35000", "35.000\xa0€").replace("900", "900€"),
    "accounting": CLEAN.replace("-6.25", "(£6.25)"),
    "percent": re.sub(r"(?<=[ne\xe9],)[-.\d]+", lambda m: f"{float(m[0]):.0%}", CLEAN),
    "stray spaces": CLEAN.replace(",", " , "),
    "quotes": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "quotes and spaces": re.sub(r"[^,\n]+", r' "\g<0>" ', CLEAN),
    "question marks": CLEAN.replace(",,", ",?,"),
    "empty rows": CLEAN.replace("no\n", "no\n\n  \n,,,,\n"),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "title": "Report, 2024\n\n" + CLEAN,
    "padded title": "Report,,,,\n,,,,\n" + CLEAN,
    "export details": "By,me,today\nRows,4\n\n" + CLEAN,
    "Excel's hint": "sep=;\n" + EUROPEAN,
    "row labels": "".join(f"{i or ''},{row}\n" for i, row in enumerate(CLEAN.splitlines())),
    "day first": CLEAN.replace("2024-01-15", "15/01/2024").replace("2023-12-01", "1/12/2023"),
    "month first": CLEAN.replace("2024-01-15", "1/15/24").replace("2023-12-01", "12/1/23"),
    "R's marks": CLEAN.replace(",,", ",NA,"),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "other minus and exponent": CLEAN.replace("-6.25", "\N{MINUS SIGN}625e-2"),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("copies", [1, 30])
def test_everyday_forms_give_one_table(write, small_pieces, form, copies):
    text = FORMS[form]
    if form != "row labels":
        top, body = re.split(r'(?= ?"?sun)', text, maxsplit=1)
        text = top + (body.rstrip("\r\n") + "\n") * copies if copies > 1 else text
    else:
        copies = 1
    X, y = c45.read(write("t.txt", text))
    pd.testing.assert_frame_equal(X, pd.concat([EXPECTED] * copies, ignore_index=True))
    assert (y.name, list(y)) == ("play", ["no", "yes", "yes", "no"] * copies)


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        (CLEAN.replace(",,2023", ",n.a.,2023"), "line 4, column 'pay'", {"missing": ["n.a."]}),
        (CLEAN.encode("cp1252"), "line 4: .* not UTF-8", {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), "not UTF-8", {"encoding": "utf-16"}),
        (CLEAN.replace(",", ":"), "found only", {"separator": ":"}),
        (CLEAN.replace("2023-12-01", "01/12/2023"), "line 4", {"date_format": "%d/%m/%Y"}),
        (CLEAN.replace("2023-12-01", "12/1/2023"), "line 4", {"date_format": "%m/%d/%Y"}),
    ],
)
def test_the_suggested_option_gives_the_table(write, content, message, remedy):
    path = write("t.csv", content)
    with pytest.raises(c45.InputError, match=message) as error:
        c45.read(path)
    assert all(option in error.value.args for option in remedy.items())
    pd.testing.assert_frame_equal(c45.read(path, **remedy)[0], EXPECTED)


@pytest.mark.parametrize(
    "text", ["x;y\n1.250;a\n7;b\n", "x;y\n1.250 €;a\n7 €;b\n", 'x,y\n"1,250",a\n7,b\n']
)
def test_one_mark_before_three_digits_is_ambiguous(write, text):
    path = write("t.csv", text)
    with pytest.raises(c45.InputError, match=r"column 'x'.*decimal="):
        c45.read(path)
    assert {c45.read(path, decimal=mark)[0]["x"][0] for mark in ".,"} == {1.25, 1250}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "Total,214,37100,,2\n", "line 6: .* totals"),
        (CLEAN.replace("play\n", "play\n,°F,$,,\n"), "line 2: .* units"),
        (CLEAN + CLEAN, "line 6: this row repeats the header"),
        (CLEAN + "sun,1,2\n", "line 6: found 3 cells, but the table has 5 columns"),
        (CLEAN + "sun,1,2,,no,3\n", "line 6: found 6 cells"),
        (CLEAN.replace("None", '"None'), "line 3: cannot split"),
        (CLEAN.replace("heat", "sky"), "two columns are called 'sky'"),
        (CLEAN.replace("2024-02-20", "2024-02-30"), "line 3, column 'day'"),
        ("x,y\n5-,a\n6,b\n", "line 2, column 'x': '5-' is not a plain number"),
        ("x,y\n$5,a\n€6,b\n", r"line 3, column 'x': '€6' stands among numbers with \$"),
        ("x,y\n5%,a\n6,b\n", "line 2, column 'x': '5%' stands among numbers with no unit"),
        ("x,y\na,1.5\nb,2\n", "line 2, column 'y': the target has fractions"),
        ("x,y\na,$1.50\nb,$2\n", "line 2, column 'y': the target has fractions"),
        ("2019,2020,y\n1,2,a\n3,4,a\n", "line 1: cannot tell.*header=True.*header=False"),
        ("Report,,\n1,2,a\n3,4,a\n5,6,b\n", "line 1: .*skip=1.*skip=0"),
        ("By,me\n\nc,y\nu,a\nv,b\nu,a\n", "line 1: .*skip=2.*skip=0"),
        ("x,y\n", "no rows of data"),
        ("", "no rows"),
    ],
)
def test_faults_are_placed(write, text, message):
    with pytest.raises(c45.InputError, match=f"t.csv.*{message}") as error:
        c45.read(write("t.csv", text))
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,a", "found 2 cells"),
        ("1,a,p,q", "found 4"),
        ("True,a,p", "'True'"),
        ("1_0,a,p", "'1_0'"),
        ("1%,a,p", "'1%' stands among"),
    ],
)
def test_faults_far_down_are_placed(write, small_pieces, row, message):
    rows = '1,"two\nlines",p\n' * 20 + "\n" + "1,a,p\n" * 200
    with pytest.raises(c45.InputError, match=f"line 243.*{message}"):
        c45.read(write("t.csv", f"x,c,y\n{rows}{row}\n{rows}"))


def test_a_short_row_between_spaces_is_not_padded(write):
    with pytest.raises(c45.InputError, match="line 12: found 2 cells"):
        c45.read(write("t.txt", "x c y\n" + "1 a p\n" * 10 + "1  a\n"))


def test_a_name_may_run_over_two_lines(write):
    X, y = c45.read(write("t.csv", 'x,"the\nclass"\n1,a\n2,b\n'))
    assert (list(X["x"]), y.name) == ([1, 2], "the\nclass")
    assert c45.read(write("t.csv", '"the\nclass",x\na,1\n'), target="the class")[1][0] == "a"


@pytest.mark.parametrize("copies", range(1, 12))
@pytest.mark.parametrize("totals", ["Total,214,$37100,,\n", "合计,,4,,\n"])
def test_a_row_of_totals_with_no_class_is_skipped(write, small_pieces, copies, totals):
    text = CLEAN + CLEAN.partition("\n")[2] * copies
    with pytest.warns(c45.InputWarning, match=f"skipped the totals in line {4 * copies + 6}"):
        table = read_table(write("t.csv", text + totals))
    pd.testing.assert_frame_equal(table.X, c45.read(write("clean.csv", text))[0])


def test_a_note_below_the_table_is_skipped(write):
    with pytest.warns(c45.InputWarning, match="skipped the note in line 6"):
        pd.testing.assert_frame_equal(c45.read(write("t.csv", CLEAN + "By: me,,,,\n"))[0], EXPECTED)


def test_a_row_of_sums_has_no_class_to_learn_from(write):
    assert c45.read(write("t.csv", CLEAN + ",214,37100,,\n"))[1].isna().tolist() == [0, 0, 0, 0, 1]


def test_integers_that_floats_would_merge_are_codes(write):
    X, _ = c45.read(write("t.csv", "x,y\n9007199254740992,a\n9007199254740993,b\n"))
    assert X["x"].tolist() == ["9007199254740992", "9007199254740993"]


def test_percentages_are_the_doubles_that_a_spreadsheet_holds(write):
    X, _ = c45.read(write("t.csv", "x,y\n0,a\n" + "".join(f"{i / 10}%,a\n" for i in range(1, 999))))
    assert list(X["x"]) == [i / 1000 for i in range(999)]


def test_identifiers_stay_text_and_give_the_same_tree(write):
    rows = [f"{'' if i == 5 else f'id{i * 7 % 1200}'},{'ab'[i % 2]}\n" for i in range(1200)]
    path = write("t.csv", "id,y\n" + "".join(rows))
    (X, y), (as_categories, _) = c45.read(path), c45.read(path, categorical="id")
    assert X["id"].dtype != "category" == as_categories["id"].dtype
    model = c45.ID3Classifier(categorical_features="all")
    assert str(model.fit(X, y).tree_) == str(model.fit(as_categories, y).tree_)


def test_random_tables_come_back_as_written(write, small_pieces):
    rng = random.Random(0)
    pool = ["a", "NA", "TRUE", "12345678", "abcdefgh", "abcdefghi", "é" * 9, "x" * 40, None]
    rare = ["a,b", 'say "hi"', "two\nlines", "a;b"]
    for separator in ",;\t" * 4:
        words = rng.choices(pool[:3], k=15) + rng.choices(pool * 9 + rare, k=200)
        numbers = [rng.choice([rng.random(), rng.randrange(9), None]) for _ in words]
        labels = rng.choices(["01", "1", None], [9, 9, 1], k=len(words))
        written = pd.DataFrame({"n": numbers, "w": words, "y": labels, "z": 1.5})
        path = write("t.csv", written.to_csv(index=False, sep=separator))
        X, y = c45.read(path, target="y", keep="NA")
        np.testing.assert_array_equal(X["n"], written["n"])
        assert [w if isinstance(w, str) else None for w in X["w"]] == words
        assert [label if isinstance(label, str) else None for label in y] == labels


def test_a_file_may_lack_a_header(write):
    table = read_table(write("t.csv", "1.5,a,p\n2,b,q\n3,a,p\n"))
    assert (list(table.X), table.y.name, len(table.y)) == (["column1", "column2"], "column3", 3)
    assert "No header" in table.summary


def test_options_choose_columns_and_types(write):
    path = write("t.csv", "y,id,zip,n\nb,1,01,-999.0\na,2,1,NA\nb,3,02,4\n")
    X, y = c45.read(path, target="Y", ignore="id", categorical=["zip"], missing=["NA", -999])
    assert (list(X), list(X["zip"]), list(y.cat.categories)) == (
        ["zip", "n"],
        ["01", "1", "02"],
        ["a", "b"],
    )
    np.testing.assert_array_equal(X["n"], [np.nan, np.nan, 4])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "z"}, "target='z' needs a column called 'z', but the file has 'sky', 'heat'"),
        ({"numeric": ["sky"]}, "line 2, column 'sky': 'sun' is not a plain number"),
        ({"numeric": ["pay"], "categorical": ["pay"]}, "contradicts"),
        ({"encoding": "klingon"}, "names no text encoding"),
        ({"separator": "ab"}, "one character"),
        ({"header": 0}, "True or False"),
        ({"date_format": "%Q"}, "no date format"),
    ],
)
def test_bad_options(write, options, message):
    with pytest.raises(c45.InputError, match=message):
        c45.read(write("t.csv", CLEAN), **options)


def test_standard_input(monkeypatch):
    stdin = io.TextIOWrapper(io.BytesIO(CLEAN.encode()), encoding="ascii")
    monkeypatch.setattr("sys.stdin", stdin)
    pd.testing.assert_frame_equal(c45.read("-")[0], EXPECTED)
    assert not stdin.closed


def test_the_summary(write):
    assert read_table(write("t.csv", "Report\n" + EUROPEAN), ignore=["day"]).summary == (
        "Read 4 rows as semicolon-separated text with decimal commas: "
        "3 columns (2 numeric, 1 categorical), 1 unknown value, target 'play'.\n"
        "Skipped 1 line above the table. To read them, pass skip=0.\n"
        "Categorical: 'sky'. Numeric: 'heat', 'pay'. "
        "To overrule, pass categorical=['NAME'], numeric=['NAME'] or target='NAME'.\n"
        "Left out 'day'."
    )
