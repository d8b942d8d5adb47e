"""The fast way through plain text gives what Python's own `float` and `csv` give."""

import csv
import random
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import c45
from c45.formats.delimited import _split_plainly


def test_numbers_are_the_nearest_doubles(write):
    rng = np.random.default_rng(0)
    values = (rng.normal(size=20_000) * 10.0 ** rng.integers(-50, 15, 20_000)).tolist()
    halfway = [(Decimal(v) + Decimal(np.nextafter(v, 0))) / 2 for v in values]
    texts = [*map(repr, values), *(f"{v:.{rng.integers(25)}f}" for v in values)]
    texts += [f"{v:.{digits}e}" for v in halfway for digits in (16, 18, 19)]
    texts += ["4503599627370496.5", "4503599627370497.5", "-0", "0." + "0" * 70, ".5", "5.", "+1"]
    texts += [f"{2**bits + step}e-09" for bits in range(53, 64) for step in (-1, 0, 1)]
    X, _ = c45.read(write("t.csv", "x,y\n" + "".join(f"{text},a\n" for text in texts)))
    assert X["x"].to_numpy().tobytes() == np.array(list(map(float, texts))).tobytes()


@pytest.mark.parametrize("text", ["-", "1.2.3", "1e", "1e-0x", "1 2", "1234567:", "1_0", "--1"])
def test_what_is_no_number_is_not_read_as_one(write, text):
    with pytest.raises(c45.InputError, match=r"line 3, .* is not a plain number"):
        c45.read(write("t.csv", f"x,y\n1,a\n{text},b\n"), numeric="x")


def test_cells_are_those_of_the_csv_module_or_left_to_it():
    rng, n_split = random.Random(0), 0
    parts = ["a", "é", ",", ",", '"', '""', '"a,b"', " ", "abcdefgh", "\n"]
    for _ in range(20_000):
        text = "".join(rng.choices(parts, k=rng.randint(1, 7))) + "\n"
        if cells := _split_plainly(text.encode(), text.count("\n"), 2, ","):
            columns = [map(str.strip, column.to_pylist()) for column in cells]
            rows = csv.reader(text.splitlines(), skipinitialspace=True)
            assert list(zip(*columns, strict=True)) == [tuple(map(str.strip, r)) for r in rows]
            n_split += 1
    assert n_split > 500


@pytest.mark.parametrize("n", [127, 128, 129, 300])
def test_identifiers_survive_narrow_codes(write, small_pieces, n):
    ids = [f"identifier {i}" for i in range(n)]
    X, _ = c45.read(write("t.csv", "id,y\n" + "".join(f"{i},a\n" for i in ids)))
    assert X["id"].tolist() == ids
    assert X["id"].cat.categories.tolist() == sorted(ids)


def test_dates_are_checked_in_every_piece(write, small_pieces):
    days = [str(day) for day in pd.date_range("2024-01-01", periods=2000, freq="7h")]

    def read(**options):
        return c45.read(write("t.csv", "day,y\n" + "".join(f"{d},a\n" for d in days)), **options)

    days[900], days[1500] = "", "2024-03-01"
    assert read()[0]["day"].tolist() == list(map(pd.Timestamp, days))
    with pytest.raises(c45.InputError, match=r"line 2, .* is not a plain number"):
        read(numeric=["day"])
    days[1200] = "2023-02-29 00:00:00"
    with pytest.raises(c45.InputError, match=r"line 1202, .* is not a date"):
        read()


def test_a_wide_table_is_read_as_its_columns_would_be_alone(write, monkeypatch):
    monkeypatch.setattr("c45.formats.table._CELLS_IN_A_JOB", 250)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(10, 100))).add_prefix("x")
    frame = frame.mask(frame > 1.5).assign(x9="02134", x64="a", y="p")
    path = write("t.csv", frame.to_csv(index=False, na_rep="NA"))
    table = c45.formats.read_table(path)
    assert table.X.astype(object).equals(frame.drop(columns="y").astype(object))
    assert f"as unknown in {frame.isna().sum().sum()} cells" in table.summary
