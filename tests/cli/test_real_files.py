"""Files as people have them give the right tree, from the command and from Python alike."""

import datetime as dt
import shlex
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import c45
from c45.formats import read_table


def csv(header, *rows, times=1):
    return "\n".join([header, *(rows * times), ""])


def tree_of(run):
    assert run.status == 0, run.err
    return run.out.split("\n\n")[1]


@pytest.fixture
def both(fit, write):
    """The command's run and the file's columns, once the tree from Python is known to agree."""

    def both(name, text=None, *flags, **options):
        if text is not None:
            write(name, text)
        run, table = fit(name, *flags), read_table(name, **options)
        known = table.y.notna().to_numpy()
        weights = None if table.weights is None else table.weights[known]
        model = c45.C45Classifier(weight_kind=table.weight_kind)
        assert str(model.fit(table.X[known], table.y[known], weights).tree_) == tree_of(run)
        return run, table.X

    return both


def cells(column):
    return [None if pd.isna(value) else value for value in column]


@pytest.mark.parametrize("mark", ["NA", "nan", "NaN", "<NA>", "#N/A", "N/A", "NULL", "\\N", "NaT"])
def test_the_marks_of_programs_are_unknown(both, mark):
    rows = "1.5,None,2024-01-31,a", f"{mark},{mark},{mark},b", f"2,red,2024-02-01,{mark}"
    run, X = both("t.csv", csv("x,colour,day,y", *rows))
    assert X.isna().all(axis=1).tolist() == [False, True, False]
    assert [dtype.kind for dtype in X.dtypes] == [*"fOM"]
    assert cells(X["colour"]) == ["None", None, "red"]
    assert f"Read {mark!r} as unknown in 4 cells" in run.out


@pytest.mark.parametrize("last", ["4,EU,b", " 4, EU, b\n"], ids=["plain", "untidy"])
def test_a_mark_in_quotes_is_text_except_among_numbers(both, last):
    _, X = both("t.csv", csv("x,region,y", '1,"NA",a', '"NA",NA,b', "None,EU,a", last))
    assert cells(X["region"]) == ["NA", None, "EU", "EU"]
    assert cells(X["x"]) == [1, None, None, 4]


def test_a_kept_mark_is_a_category_for_the_saved_model_too(both, predict):
    text = csv("x,region,y", "NA,NA,a", "1,EU,b", times=3)
    _, X = both("t.csv", text, "--keep", "NA", "--save", "m.json", keep="NA")
    assert (cells(X["region"])[:2], cells(X["x"])[:2]) == (["NA", "EU"], [None, 1])
    assert predict("m.json", "t.csv").out.split()[1:] == [*"ab"] * 3


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (["1601", "2651", "PC 17", "3474"], "categorical"),
        (["0", "1", "2", "3+"] * 9, "categorical"),
        (["2", "4", "more"] * 9, "categorical"),
        ([*map(str, range(100, 130)), "207a", "207b", "208a"] * 2, "categorical"),
        ([*(f"25{i}.1" for i in range(20)), "V27", "E909", "V45.1"] * 2, "categorical"),
        (["59:30", "1:02:10", "1:10:00"], "categorical"),
        (["$1,250.50", "$7", "NA"], "numeric"),
        (["1,5", "2", "2,25"], "numeric"),
        (["9:30", "13:15", "1:00 PM"], "numeric"),
        (["1/13/2004", "2/1/2004"], "date"),
        (["2024-01-31", "2024-02-01 10:30", "NULL"], "date"),
        (["1.5", "2.5", "n.a."], None),
        (["1", "2", "three", "4"], None),
        ([*(f"{i}.5" for i in range(30)), "<0.1"], None),
        (["1,250", "7"], None),
        (["1/2/2004", "3/4/2004"], None),
        (["1/13/2004", "13/1/2004"], None),
    ],
)
def test_a_file_and_a_frame_get_one_kind(fit, texts, kind):
    X, y = pd.DataFrame({"c": texts}), np.arange(len(texts)) % 2
    X.assign(y=y).to_csv("t.csv", index=False)
    assert fit("t.csv").status == (kind is None)
    if kind is None:
        for attempt in (lambda: c45.read("t.csv"), lambda: c45.ID3Classifier().fit(X, y)):
            with pytest.raises(c45.InputError, match="'c'"):
                attempt()
        return
    of_file, of_frame = c45.ID3Classifier().fit(*c45.read("t.csv")), c45.ID3Classifier().fit(X, y)
    assert of_file.tree_.schema.kinds == of_frame.tree_.schema.kinds == {"c": kind}
    assert str(of_file.tree_) == str(of_frame.tree_)
    assert (of_file.predict_proba(c45.read("t.csv")[0]) == of_frame.predict_proba(X)).all()


@pytest.mark.parametrize("column", [["1/13/2004", "2/1/2004"], ["1,5", "2,125"]])
def test_a_model_remembers_what_its_column_of_text_settled(column):
    X = pd.DataFrame({"c": column})
    c45.save(c45.ID3Classifier().fit(X, ["a", "b"]), "m.json")
    assert c45.load("m.json").predict(X[1:]).tolist() == ["b"]


FAULTY = csv(
    "a,b,day,c,y",
    '1.5,"1,250",1/2/2004,3,p',
    "n.a.,7,3/4/2004,-,q",
    "2,gone,soon,4.5,p",
    "3,8,5/6/2004,4,p",
)


def test_one_message_has_every_fault_and_a_command_that_mends_them(fit, write):
    write("my file.csv", FAULTY.replace("1.5", "1").replace("4.5", "5"))
    error = fit("my file.csv", "--max-depth", 2).err
    assert "has 6 problems" in error
    assert all(f"column '{name}'" in error for name in ("a", "b", "day", "c"))
    program, subcommand, *words = shlex.split(error.partition("run: ")[2])
    assert (program, subcommand, fit(*words).status) == ("c45", "fit", 0)
    with pytest.raises(c45.InputError) as caught:
        c45.read("my file.csv")
    X, _ = c45.read("my file.csv", **dict(caught.value.remedies))
    assert X.isna().sum().tolist() == [1, 1, 1, 1]


def test_one_message_has_every_fault_of_a_frame(write):
    write("t.csv", FAULTY)
    with pytest.raises(c45.InputError, match=r"categorical_features=\['a', 'b', 'day', 'c'\]\.$"):
        c45.C45Classifier().fit(pd.read_csv("t.csv").iloc[:, :4], [0, 1, 0, 1])


DAYS = pd.to_datetime(["2004-01-02 00:00", "2004-05-13 13:05", "1998-11-30 09:30"])


@pytest.mark.parametrize(
    "day",
    [
        "%m/%d/%Y",
        "%d/%m/%y",
        "%d.%m.%Y",
        "%d-%b-%y",
        "%d%b%Y",
        "%b %d, %Y",
        "%d %B %Y",
        "%A, %B %d, %Y",
        "%Y/%m/%d",
        "%Y.%m.%d",
        "%Y年%m月%d日",
    ],
)
@pytest.mark.parametrize("clock", ["", " %H:%M", " %I:%M:%S %p"])
@pytest.mark.parametrize("case", [str, str.upper])
def test_any_spelling_of_dates_that_the_column_settles(write, day, clock, case):
    write("t.csv", csv("day;y", *(case(d.strftime(day + clock)) + ";a" for d in DAYS)))
    assert c45.read("t.csv")[0]["day"].tolist() == list(DAYS if clock else DAYS.normalize())


def test_month_first_dates_from_the_command(both):
    run, _ = both("t.csv", csv("day,y", "1/2/2004,a", "1/5/2004,a", "1/13/2004,b", "1/20/2004,b"))
    assert tree_of(run).startswith("day <= 2004-01-05: a")


def test_a_column_that_copies_the_classes_is_named(fit, write):
    write("t.csv", csv("age,alive,survived", "20,no,0", "31,yes,1", "20,yes,1", times=5))
    assert "Warning: Column 'alive' has one value for each class" in fit("t.csv").err
    with pytest.warns(c45.InputWarning, match="'alive' has one value for each class"):
        c45.C45Classifier().fit(*c45.read("t.csv"))


ILL = csv("20,negative.|7", "25,negative.|8", "40,sick.|9", "45,sick.|10")


def test_declarations_below_a_citation(both, write):
    write(
        "t.names",
        "; A clinic,\n; 1987.\n\n* See: a paper, pp. 1-9.\nsick, negative.\nage: continuous.",
    )
    assert tree_of(both("t.data", ILL)[0]).startswith("age <= 25: negative")


def test_declarations_are_never_passed_over_in_silence(fit, write):
    write("t.names", "Title: Patients\nSome words.\nage: continuous.\nThat is all.\n")
    write("t.data", "20,a\n25,b\n")
    assert "t.names, line 3: this declares a column" in fit("t.data").err


def test_the_declarations_of_c50(both, write):
    write(
        "t.names",
        "y.\nid: label.\nsize: [ordered] small, medium, large.\nday: date.\nat: time.\n"
        "seen: timestamp.\nspare: ignore.\ny: p, q.\ncase weight: continuous.\n",
    )
    small = r"r1,small,2001/02/03,10:30:00,2001-02-03 04\:05\:06,1,p,100"
    run, X = both("t.data", csv(small, "r2,medium,?,?,?,2,p,?", *["r3,large,?,?,?,3,q,400"] * 2))
    assert X.iloc[0].tolist() == [
        "small",
        dt.datetime(2001, 2, 3),
        10.5,
        dt.datetime(2001, 2, 3, 4, 5, 6),
    ]
    assert X["size"].cat.ordered
    assert read_table("t.data").weights.tolist() == pytest.approx([1 / 3, 1, 4 / 3, 4 / 3])
    assert "4 weighted rows" in run.out


def test_the_order_of_categories_can_be_given(both):
    text, order = (
        csv("size,y", "small,p", "medium,p", "large,q", "huge,q", times=2),
        "small,medium,large,huge",
    )
    run, _ = both("t.csv", text, "--ordered", f"size={order}", ordered={"size": order.split(",")})
    X, y = c45.read("t.csv")
    model = c45.C45Classifier(categorical_features={"size": order.split(",")}).fit(X, y)
    assert str(model.tree_) == tree_of(run) == "size <= medium: p (4.0)\nsize > medium: q (4.0)"
    for table in (X, X.astype(str)):
        with pytest.raises(c45.InputError, match="no order but the alphabet's"):
            model.set_params(categorical_features={"size": "ordered"}).fit(table, y)
    with pytest.raises(c45.InputError, match="'huge', which its order lacks"):
        model.set_params(categorical_features={"size": ["small", "medium", "large"]}).fit(X, y)


def test_a_column_of_weights(both, fit, write):
    text = csv("group,y,n", "a,no,100", "a,yes,900", "b,no,800", "b,yes,200")
    run, _ = both("t.csv", text, "--weights", "n", "--test", "t.csv", weights="n")
    assert tree_of(run) == "group = a: yes (1000.0/100.0)\ngroup = b: no (1000.0/200.0)"
    assert run.row("pruned")[-2:] == ["300", "(15.0%)"]
    write("t.csv", text.replace("800", ""))
    assert "line 4, column 'n': the weight is unknown" in fit("t.csv", "--weights", "n").err


@pytest.mark.parametrize(("flag", "option"), [("balanced", "balanced"), ("1=5", {1: 5})])
def test_class_weights(fit, write, flag, option):
    write("t.csv", csv("smoker,ill", *["no,0"] * 20, *["yes,0"] * 3, "yes,1", "yes,1"))
    expected = c45.C45Classifier(class_weight=option).fit(*c45.read("t.csv")).tree_
    assert tree_of(fit("t.csv", "--class-weight", flag)) == str(expected)
    assert expected.n_leaves == 2


def test_wekas_own_spaces_and_escapes(both):
    values = ["a\xa0b", "\u3000c", r"'\001'"]
    text = f"@relation r\n@attribute c {{{','.join(values)}}}\n@attribute y {{p}}\n@data"
    for end in ("", " % a comment"):
        _, X = both("t.arff", csv(text, *(f"{value},p{end}" for value in values)))
        assert cells(X["c"]) == ["a\xa0b", "\u3000c", "\x01"]


@pytest.mark.parametrize(("pattern", "part"), [("MM/dd/yy", "yy"), ("ss.S", "S"), ("HH z", "z")])
def test_date_patterns_that_java_reads_in_its_own_way_are_refused(fit, write, pattern, part):
    write("t.arff", f"@relation r\n@attribute d date '{pattern}'\n@attribute y {{p}}\n@data\n?,p")
    assert f"cannot read '{part}' in the date pattern '{pattern}'" in fit("t.arff").err


FRAME = pd.DataFrame({"shop": [*"aabb"] * 2, "x": [1.5, 2, 3, 4] * 2, "y": [*"ppqq"] * 2})
TREE = "shop = a: p (4.0)\nshop = b: q (4.0)"


@pytest.mark.parametrize("name", ["t.txt", "t.csv"])
def test_the_tables_of_r(both, name):
    rows = (f'"{i + 1}" "{shop}" {x} "{y}"' for i, shop, x, y in FRAME.itertuples())
    assert tree_of(both(name, csv('"shop" "x" "y"', *rows))[0]) == TREE


def test_a_header_of_years_is_known_by_its_target(both):
    _, X = both("t.csv", csv("1970,1971", "5,0", "7,1"), "--target", "1971", target="1971")
    assert list(X) == ["1970"]


def test_a_partitioned_folder(both):
    FRAME.to_parquet("sales", partition_cols=["shop"])
    run, X = both("sales")
    assert (tree_of(run), list(X)) == (TREE, ["shop", "x"])


def test_a_workbook_with_a_sheet_of_notes(both):
    notes = pd.DataFrame({"column": list(FRAME), "meaning": ["Where", "How much", "What"]})
    with pd.ExcelWriter("t.xlsx") as book:
        notes.to_excel(book, sheet_name="Notes", index=False)
        FRAME.to_excel(book, sheet_name="Data", index=False)
    assert tree_of(both("t.xlsx")[0]) == TREE


@pytest.mark.parametrize("lazy", [duckdb.from_df, lambda X: pl.from_pandas(X).lazy()])
@pytest.mark.filterwarnings("ignore:A column-vector y")  # A lazy table has no series.
def test_lazy_tables(lazy):
    model = c45.C45Classifier().fit(lazy(FRAME[["shop", "x"]]), lazy(FRAME[["y"]]))
    assert str(model.tree_) == TREE
    assert model.predict(lazy(FRAME)).tolist() == FRAME["y"].tolist()


@pytest.mark.parametrize(
    ("column", "first_line"),
    [
        (pl.Series([dt.time(9, 30), dt.time(14)]), "c <= 9.5"),
        (pl.Series([dt.timedelta(hours=36), dt.timedelta(days=3)]), "c <= 36"),
        (pl.Series([b"a", b"\xff"]), "c = \\xff"),
        (pl.Series(["small", "big"], dtype=pl.Enum(["small", "big"])), "c = small"),
    ],
)
def test_one_kind_in_memory_and_in_every_file(both, column, first_line):
    frame = pl.DataFrame({"c": column.gather([0, 0, 1, 1]), "y": [*"ppqq"]})
    frame.write_parquet("t.parquet")
    tree, X = tree_of(both("t.parquet")[0]), frame.select("c")
    assert tree.startswith(f"{first_line}:")
    for table in (X, X.to_arrow()):
        assert str(c45.C45Classifier().fit(table, frame["y"]).tree_) == tree
    if column.dtype.is_temporal():
        book = pytest.importorskip("openpyxl").Workbook()
        for row in [frame.columns, *frame.rows()]:
            book.active.append(row)
        book.save(Path("t.xlsx"))
        assert tree_of(both("t.xlsx")[0]) == tree


@pytest.mark.parametrize(
    ("training", "new"),
    [
        (["900", "1.250,5"], ["900", "1.250"]),
        (["1/13/2024", "2/20/2024"], ["1/5/2024", "3/1/2024"]),
    ],
)
def test_new_rows_are_read_as_the_training_file_was(fit, predict, write, training, new):
    write("t.csv", csv("a;y", f"{training[0]};p", f"{training[1]};q", times=3))
    write("new.csv", csv("a", *new))
    fit("t.csv", "--save", "m.json")
    assert predict("m.json", "new.csv").out.split()[1:] == ["p", "q"]
    model = c45.C45Classifier().fit(*c45.read("t.csv"))
    assert model.predict(pd.DataFrame({"a": new})).tolist() == ["p", "q"]
    with pytest.warns(c45.InputWarning, match="learned 'a' from text that an export cannot read"):
        c45.export.to_sql(model)


@pytest.mark.parametrize(
    ("text", "remedy", "last"),
    [
        (
            "b,y\n24-01-31,p\n24-02-15,q\n23-12-01,p",
            {"date_format": "%y-%m-%d"},
            dt.datetime(2023, 12, 1),
        ),
        ('a,b,y\n"1,2",1.250,p\n"2,3",3.750,q', {"decimal": "."}, 3.75),
        ("a;b;y\n1,5;1.250;p\n2,5;2.5;q\n3,5;3.75;q", {"decimal": "."}, 3.75),
    ],
)
def test_what_could_be_misread_is_asked_about(write, text, remedy, last):
    write("t.csv", text)
    with pytest.raises(c45.InputError, match="column 'b'") as caught:
        c45.read("t.csv")
    assert all(option in caught.value.args for option in remedy.items())
    assert c45.read("t.csv", **remedy)[0]["b"].iloc[-1] == last


@pytest.mark.parametrize("stray", ["12kg", "1,5", "<0.1"])
def test_a_cell_with_digits_is_not_offered_as_unknown(write, stray):
    write("t.csv", csv("a;y", "2.5;p", "3.5;q", "4.5;q", f"{stray};p"))
    with pytest.raises(c45.InputError, match=r"is not a plain number\. Correct it\. If"):
        c45.read("t.csv")


def test_times_with_a_zone_agree_in_a_file_and_a_frame(write):
    write("t.csv", csv("at,y", "2024-01-01T10:00+02:00,p", "2024-01-01T09:00Z,q", times=2))
    X, y = c45.read("t.csv")
    for fitted_on, asked in [(X, pd.read_csv("t.csv")), (pd.read_csv("t.csv")[["at"]], X)]:
        assert c45.C45Classifier().fit(fitted_on, y).score(asked, y) == 1


def test_the_files_of_a_folder_may_differ_and_its_keys_may_be_codes():
    for key, frame in {"02134": FRAME[["y"]], "2134": FRAME}.items():
        Path(f"sales/zip={key}").mkdir(parents=True)
        frame.to_parquet(f"sales/zip={key}/part.parquet")
    X, _ = c45.read("sales", target="y")
    assert (X["zip"].unique().tolist(), X["x"].count()) == (["02134", "2134"], 8)


def test_periods_in_parquet_are_categories():
    FRAME.assign(x=pd.period_range("2020", periods=8, freq="M")).to_parquet("t.parquet")
    assert c45.read("t.parquet")[0]["x"][0] == "2020-01"


def test_a_table_of_names_is_not_taken_for_notes():
    with pd.ExcelWriter("t.xlsx") as book:
        FRAME.assign(shop=[*"abcdefgh"]).to_excel(book, sheet_name="Data", index=False)
        codebook = pd.DataFrame({"name": list(FRAME), "type": "text", "unit": "", "by": "me"})
        codebook.to_excel(book, sheet_name="Codebook", index=False)
    assert len(c45.read("t.xlsx")[0]) == 8


def test_a_quote_as_r_escapes_it(write):
    write("t.txt", csv('"a" "y"', r'"1" "say \"hi\"" "p"', '"2" "b" "q"'))
    assert c45.read("t.txt")[0]["a"].tolist() == ['say "hi"', "b"]
