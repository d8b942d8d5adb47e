"""What holds for every text format. C45_FUZZ_ROUNDS makes the fuzzing run longer."""

import gzip
import io
import os
import random

import pytest

import c45
from c45.formats import read_table

ARFF = "@relation r\n@attribute x numeric\n@attribute y {a, b}\n@data\n"
SEEDS = {
    "t.arff": "@relation r\n@attribute 'x 1' real\n@attribute d date 'yyyy-MM'\n@attribute s string"
    "\n@attribute y {a,'b c'}\n@data\n1.5,2020-01,'it\\'s',a\n{0 2, 3 'b c'},{2}\n?,?,z,a % end\n",
    "t.names": "a, b. | classes\nx: continuous.\ns: discrete 3\ni: ignore\nc: u,\n v\\,w.\n",
    "t.data": "1.5, p, 1, u, a.\n?, q, 2, v\\,w, b | end\n",
    "t.csv": 'Title\n\nx,d,s,y\n1.5,2020-01-31,"p,q",a\n,,r,b\n' + "-2,2021-02-01,r,a\n" * 14,
}
NOISE = [
    *"\n\r\t ,;:.|%?'\"\\{}@-e09é\0²",
    "1e999",
    "nan",
    "True",
    "9" * 30,
    "\n\n",
    "@data",
    "\ufeff",
]


@pytest.mark.filterwarnings("ignore::c45.InputWarning")
@pytest.mark.parametrize("name", SEEDS)
def test_a_damaged_file_is_read_or_refused_in_one_line(write, small_pieces, name):
    rng = random.Random(0)
    for other, text in SEEDS.items():
        write(other, text)
    refusals = []
    rounds = int(os.environ.get("C45_FUZZ_ROUNDS", 150))
    for _ in range(rounds):
        text = SEEDS[name]
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(text) + 1)
            text = text[:start] + rng.choice(["", *NOISE]) + text[start + rng.choice([0, 1, 9]) :]
        try:
            table = read_table(write(name, text))
        except c45.InputError as error:
            refusals.append(str(error))
        else:
            assert len(table.X) == len(table.y) > 0
    assert 0 < len(refusals) < rounds
    assert all(len(refusal.splitlines()) == 1 for refusal in refusals)


@pytest.mark.parametrize("name", ["t.csv", "t.arff", "t.data"])
def test_numbers_are_correctly_rounded(write, small_pieces, name):
    rng = random.Random(0)
    texts = [f"{rng.random():.{rng.randint(1, 22)}f}e{rng.randint(-300, 9)}" for _ in range(400)]
    texts += ["5e-324", "1.7976931348623157e308", "0.1", "-inf"]
    write("t.names", "a, b.\nx: continuous.\n")
    top = {"t.csv": "x,y\n", "t.arff": ARFF, "t.data": ""}[name]
    X, _ = c45.read(write(name, top + "".join(f"{text},a\n" for text in texts)))
    assert X["x"].tolist() == [float(text) for text in texts]


def test_a_file_that_unpacks_too_far_is_refused(write, monkeypatch):
    path = write("t.csv.gz", "x,y\n" + "1,a\n" * 500)
    assert len(c45.read(path)[1]) == 500
    monkeypatch.setattr("c45.formats.source.MAX_UNPACKED_BYTES", 1000)
    monkeypatch.setattr("c45.formats.text.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(c45.InputError, match="unpacks to more than the limit"):
        c45.read(path)


def test_sparse_rows_count_as_full_ones(write, monkeypatch):
    monkeypatch.setattr("c45.formats.source.MAX_CELLS", 100)
    with pytest.raises(c45.InputError, match="limit of 100 cells"):
        c45.read(write("t.arff", ARFF + "{}\n" * 51))


def test_an_endless_line_is_refused(write):
    with pytest.raises(c45.InputError, match="a line is longer than the limit"):
        c45.read(write("t.csv", "x" * 20_000_000))


def test_files_that_cannot_be_read(write, tmp_path):
    (tmp_path / "cut.csv.gz").write_bytes(gzip.compress(b"x,y\n1,a\n")[:-9])
    expected = {
        "absent.csv": "no such file",
        "cut.csv.gz": "cannot be read",
        ".": "cannot be read",
        write("t.zip", "PK"): "Unpack it",
    }
    for name, message in expected.items():
        with pytest.raises(c45.InputError, match=message):
            c45.read(tmp_path / name)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [("10 -1 2 ?", [-1, 2, 10]), ("01 1 2 2", ["01", "1", "2"]), ("1 2 2 x", ["1", "2", "x"])],
)
def test_classes_are_integers_if_no_spelling_is_lost(write, labels, classes):
    path = write("t.csv", "x,y\n" + "".join(f"1,{label}\n" for label in labels.split()))
    assert c45.read(path)[1].cat.categories.tolist() == classes


def test_a_table_says_which_categories_were_declared(write):
    text = "@relation r\n@attribute s string\n@attribute c {a,b}\n@attribute y {p}\n@data\na,a,p\n"
    assert read_table(write("t.arff", text)).declared == {"c"}
    assert not read_table(write("t.csv", "c,y\na,p\nb,q\n")).declared


def test_a_last_column_of_one_value_is_pointed_out(write):
    assert "only one class" in read_table(write("t.csv", "x,y,ok\n1,a,k\n2,b,k\n")).summary


@pytest.mark.parametrize("source", [io.StringIO("x,y\n1,a\n"), "x,y\n" + "1,a\n" * 200])
def test_rows_in_place_of_a_name_are_refused(source):
    with pytest.raises(c45.InputError, match="is not a file's name"):
        c45.read(source)


def test_an_option_of_pandas_is_refused_by_name(write):
    with pytest.raises(c45.InputError, match=r"read has no option 'sep'\. It has .*'separator'"):
        c45.read(write("t.csv", "x,y\n1,a\n"), sep=",")


@pytest.mark.parametrize("gap", ["NaN", "-999.0"])
def test_an_unknown_among_percentages_needs_no_unit(write, gap):
    X, _ = c45.read(write("t.csv", f"x,y\n5%,a\n{gap},b\n7%,a\n"), missing=["-999"])
    assert X["x"].fillna(-1).tolist() == [0.05, -1, 0.07]
