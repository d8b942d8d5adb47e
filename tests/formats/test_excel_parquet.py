import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import c45

FRAME = pd.DataFrame(
    {
        "x": [0.1, 1 / 4, None, 1e-9],
        "n": [1, 2, 3, 40000],
        "word": ["None", "b", None, " b "],
        "flag": [True, False, True, True],
        "day": pd.to_datetime(
            ["2024-01-31", None, "2024-03-01 10:30", "2020-01-01"], format="mixed"
        ),
        "y": [1, 0, 1, 10],
    }
)


@pytest.fixture
def workbook(tmp_path):
    def workbook(merged=None, **sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            if merged:
                sheet.merge_cells(merged)
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return workbook


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("t.xlsx", lambda path: FRAME.to_excel(path, index=False)),
        ("t.xlsm", lambda path: FRAME.to_excel(path, index=False)),
        ("t.XLSX", lambda path: FRAME.to_excel(path, engine="openpyxl", startrow=2, startcol=1)),
        ("t.parquet", lambda path: FRAME.to_parquet(path, row_group_size=3)),
        ("t.parquet", lambda path: FRAME.set_axis([*"abcd"]).to_parquet(path)),
    ],
)
def test_same_table_as_from_csv(tmp_path, name, save):
    FRAME.to_csv(tmp_path / "t.csv", index=False)
    save(tmp_path / name)
    (X, y), (expected_X, expected_y) = c45.read(tmp_path / name), c45.read(tmp_path / "t.csv")
    pd.testing.assert_frame_equal(X, expected_X, check_exact=True)
    pd.testing.assert_series_equal(y, expected_y)


def test_the_sheet_with_the_table_is_found_or_asked_for(workbook):
    table = [["x", "y"], [1, "a"], [2, "b"]]
    assert len(c45.read(workbook(Notes=[["About"]], Data=table))[0]) == 2
    path = workbook(Old=table[:2], New=table)
    with pytest.raises(c45.InputError, match=r"'Old', 'New'.*sheet='New'"):
        c45.read(path)
    assert len(c45.read(path, sheet="Old")[0]) == 1


def test_a_cell_merged_downwards_fills_its_rows(workbook):
    rows = [["group", "x", "y"], ["g", 1, "a"], [None, 2, "b"], ["h", 3, "a"]]
    assert list(c45.read(workbook("A2:A3", Data=rows))[0]["group"]) == ["g", "g", "h"]


def test_decimal_commas_in_text_leave_real_numbers_alone(workbook):
    path = workbook(Data=[["x", "y"], [1.234, "a"], ["12,5", "b"]])
    assert list(c45.read(path)[0]["x"]) == [1.234, 12.5]
    path = workbook(Data=[["x", "y"], [0.5, "a"], ["1,250", "b"]])
    with pytest.raises(c45.InputError, match=r"row 3, column 'x'.*decimal=','"):
        c45.read(path)
    assert list(c45.read(path, decimal=",")[0]["x"]) == [0.5, 1.25]


def test_a_number_that_excel_made_a_date_is_refused(workbook):
    rows = [["x", "y"], [1.5, "a"], [datetime.date(2024, 5, 1), "b"], [2, "a"]]
    with pytest.raises(c45.InputError, match="row 3, column 'x': '2024-05-01'"):
        c45.read(workbook(Data=rows))


def test_parquet_keeps_declared_categories(tmp_path):
    size = pd.Categorical(["large", None, "small"], ["small", "medium", "large"], ordered=True)
    pd.DataFrame({"size": size, "y": [*"aba"]}).to_parquet(tmp_path / "t.parquet")
    pd.testing.assert_extension_array_equal(c45.read(tmp_path / "t.parquet")[0]["size"].array, size)


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet"])
def test_a_damaged_file(write, name):
    with pytest.raises(c45.InputError, match="Save it again"):
        c45.read(write(name, "x,y\n1,a\n"))


def test_an_error_value_is_unknown(workbook):
    path = workbook(Data=[["x", "y"], [1, "a"], [2, "b"], ["#DIV/0!", "a"], [4, "b"]])
    assert c45.read(path)[0]["x"].isna().tolist() == [0, 0, 1, 0]


@pytest.mark.parametrize("name", ["days.xls", "days.xlsb", "days.ods"])
def test_other_workbooks(name):
    X, y = c45.read(Path(__file__).with_name(name))
    assert X.to_dict("list") == {
        "sky": ["sun", "雨"],
        "heat": [21.5, 19],
        "day": [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01")],
    }
    assert y.tolist() == ["yes", "no"]
