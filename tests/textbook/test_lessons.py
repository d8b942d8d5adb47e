import csv
import subprocess
import sys
from fractions import Fraction
from functools import cache

import pandas as pd
import pytest

import c45
from c45.cli import main
from c45.learners.tree import ID3Learner
from c45.options.growth import GrowthOptions

run = cache(c45.textbook.run)


def printed_and_computed(name):
    """Each figure credited to a book, with the computed one on its left."""
    for step in run(name).steps:
        for frame in (e for e in step.exhibits if isinstance(e, pd.DataFrame)):
            for j, column in enumerate(frame.columns):
                if column.endswith("(book)"):
                    pairs = zip(frame.iloc[:, j], frame.iloc[:, j - 1], strict=True)
                    yield from ((a, b) for a, b in pairs if isinstance(a, str) and a)


def number(cell):
    text = str(cell).split()[-1]
    return float(Fraction(text.removesuffix("%"))) / (100 if text.endswith("%") else 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", c45.textbook.names())
def test_the_command_prints_each_lesson(name, capsys):
    assert main(["textbook", name]) == 0
    assert capsys.readouterr() == (f"{run(name)}\n", "")
    assert repr(run(name)).startswith(c45.textbook.EXAMPLES[name].title)


def test_printed_figures_stand_beside_the_right_computed_ones():
    pairs = [pair for name in c45.textbook.names() for pair in printed_and_computed(name)]
    apart = [a for a, b in pairs if abs(number(a) - number(b)) > (0.0011 if len(a) > 4 else 0.005)]
    assert len(pairs) > 80
    assert apart == ["0.375", "2.512"]  # Han's misprint, and Quinlan's product of a rounded U.


@pytest.mark.parametrize(
    "name", ["database_t", "weather_numeric", "contact_lenses", "health_plan", "bratko", "eighty"]
)
def test_unchecked_figures_are_not_put_in_a_books_mouth(name):
    assert "could not be checked" in run(name).source
    assert "(book)" not in str(run(name))
    assert "misprint" not in str(run(name))


def test_the_lessons_grow_as_the_estimator_does_but_do_not_import_scikit_learn():
    assert c45.ID3Classifier().fit([[0]], [0]).tree_.growth == ID3Learner().group(GrowthOptions)
    code = "import sys, c45.textbook as t; [t.run(n) for n in t.names()]; print(*sys.modules)"
    assert b"sklearn" not in subprocess.check_output([sys.executable, "-c", code]).split()


def test_grouping_turns_three_rules_into_two():
    apart, scores, grouped = run("database_t_rules").steps[-1].exhibits
    assert len(apart) == 3
    assert sorted(grouped.index) == ["attribute = B: C2", "attribute in {A, C}: C1"]
    assert scores["gain_ratio"].tolist() == pytest.approx([0.9183 / 1.5850, 1], abs=1e-4)


def test_a_notebook_gets_tables_and_pictures():
    page = run("weather_numeric")._repr_html_()
    assert [page.count(tag) for tag in ("<li>", "<table", "<svg")] == [2, 2, 1]
    assert "<td>temperature &lt;= 71.5</td>" in page


def test_chinese_tables_stay_aligned():
    table = str(run("loan").steps[1]).split("\n\n")[1]
    assert len({len(line.encode("gbk")) for line in table.splitlines()}) == 1  # A byte per cell.


def test_the_command_lists_the_examples(capsys):
    assert main(["textbook"]) == 0
    listed = capsys.readouterr().out.split("\n\n")[0].splitlines()
    assert [line.split()[0] for line in listed] == c45.textbook.names()


def test_a_wrong_name_lists_the_right_ones(capsys):
    assert main(["textbook", "tennis"]) == 1
    assert "'tennis'. Use play_tennis, golf," in capsys.readouterr().err


def test_bundled_tables_equal_the_reference_copies(shared):
    files = [file for file in (shared / "textbook").glob("*.csv") if file.stem != "count_trees"]
    assert len(files) == 11
    for file in files:
        X, y = c45.datasets.load(file.stem)
        rows = list(csv.DictReader(file.read_text(encoding="utf-8").splitlines()))
        for name, column in X.join(y).items():
            kind = float if column.dtype == float else str
            assert column.astype(object).fillna("?").tolist() == [kind(row[name]) for row in rows]
