"""The summary's figures, its formats, and the command that prints it."""

import io
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

import c45
from c45._util.text import width
from c45.cli import main

NAME = r"=<b>a|b_$x$%\input"


@pytest.fixture(scope="module")
def result():
    learners = {"决策树": c45.C45Classifier(), NAME: c45.C45Classifier(max_depth=0)}
    return c45.compare(learners, {"鸢尾花": "iris", "vote": "vote"}, 5, 2, metrics="accuracy")


@pytest.mark.parametrize(
    ("metric", "verdict", "rank"),
    [("error", "loss", 2), ("accuracy", "loss", 2), ("nodes", "win", 1)],
)
def test_better_has_the_metrics_direction(result, metric, verdict, rank):
    summary = result.summary(metric)
    assert summary.verdicts[NAME].tolist() == [verdict] * 2
    assert summary.ranks[NAME] == rank
    assert verdict not in result.summary(metric, baseline=NAME).verdicts.to_numpy()


def test_figures(result):
    tree, leaf = result.scores.query("dataset == 'vote'").error.to_numpy().reshape(2, 10)
    row = result.summary().to_frame().iloc[-1]
    widening = (1 + 10 / 4) ** 0.5
    t = stats.ttest_rel(leaf, tree).statistic / widening
    assert row["mean"] == pytest.approx(leaf.mean())
    assert row.standard_error == pytest.approx(stats.sem(leaf) * widening)
    assert row.p_value == pytest.approx(2 * stats.t.sf(t, 9), abs=0, rel=1e-6)


def test_chinese_lines_up(result):
    head, iris, vote = str(result).splitlines()[2:5]
    assert width(iris.partition("±")[0]) == width(vote.partition("±")[0])
    assert width(head) + len(" -") == width(iris) == width(vote)


def test_names_stay_text(result):
    summary = result.summary()
    assert "<th>=&lt;b&gt;a|b" in result._repr_html_()
    assert r"| =\<b\>a\|b\_\$x\$%\\input |" in summary.to_markdown()
    assert r"a\textbar{}b\_\$x\$\%\textbackslash{}input \\" in summary.to_latex()
    assert r"\rlap{$^-$} \\" in summary.to_latex()
    assert pd.read_csv(io.StringIO(summary.to_csv())).learner[1] == f"'{NAME}"


def test_one_learner_on_one_hold_out():
    result = c45.compare({"c45": c45.C45Classifier()}, "iris", repeats=1, test_share=0.5)
    assert str(result).split()[-2:] == ["iris", f"{100 * result.scores.error[0]:.2f}"]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sets").mkdir()
    for name in ("a.csv", "b.csv", "notes.txt"):
        (tmp_path / "sets" / name).write_text("c,x\n" + "yes,1\nno,2\n" * 6)
    quick = ["compare", "--folds", "2", "--repeats", "1"]
    return lambda line: (main([*quick, *line.split()]), *capsys.readouterr())


def test_the_command_reads_a_folder_and_writes_tables(command):
    status, out, _ = command(
        "sets --target c -l ebp -l ebp:confidence=0.1,max_depth=0 --metric error --metric nodes "
        "--table t.csv --scores s.csv"
    )
    assert status == 0
    assert "0/0/2" in out
    assert pd.read_csv("t.csv")["mean"].tolist() == [0, 0.5, 0, 0.5, 3, 1, 3, 1]
    assert pd.read_csv("s.csv").dataset.tolist() == [*"aaaabbbb"]


def test_the_command_learns_and_scores_with_costs(command):
    Path("rare.csv").write_text("x,c\n" + "1,0\n" * 6 + "1,1\n" * 2)
    _, out, _ = command(
        "rare.csv --cost 1 0 5 -l ebp -l ebp:cost_matrix=None -l sklearn --scores s"
    )
    assert "cost: mean" in out
    assert pd.read_csv("s").cost.tolist() == [0.75] * 2 + [1.25] * 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("iris -l nope", "--learner nope is not allowed"),
        ("iris -l pep:nope=1", "PEP has no option 'nope'"),
        ("iris -l ebp:confidence", "lacks a value"),
        ("iris -l ebp:confidence=7", ": confidence=7 is not allowed"),
        ("iris vote --cost Iris-setosa Iris-virginica 5", "--cost has 'Iris-setosa'"),
        ("iris --metric cost", "Add --cost"),
        ("iris --baseline nope", "--baseline nope is not allowed"),
        ("iris --table t.doc", "must end in"),
        ("sets --scores sets/a.csv", "would overwrite"),
        ("iris --results r.csv --scores r.csv", "would overwrite the file of"),
        ("iris -l ebp:min_cases=-1", "min_cases=-1 is not"),
        ("nowhere", "no such file"),
    ],
)
def test_the_command_refuses(command, line, message):
    status, _, err = command(line)
    assert status == 1
    assert message in err
