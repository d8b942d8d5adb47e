"""`c45 prune`, on printed and saved trees."""

import io

import pytest

from c45.cli import main

# Quinlan's (1993) subtree on education spending.
EDUCATION = "spending = n: democrat (6)\nspending = y: democrat (9)\nspending = u: republican (1)\n"


@pytest.fixture
def prune(capsys):
    return lambda *args: (main(["prune", *args]), *capsys.readouterr())


def test_the_working_has_the_books_figures(prune, write):
    write("tree.txt", EDUCATION)
    assert prune("tree.txt", "--quiet") == (0, "democrat (16.0/1.0)\n", "")
    for form in ("text", "markdown", "latex"):
        status, out, _ = prune("tree.txt", "--to", form)
        assert status == 0
        assert all(part in out for part in ("3.2726", "2.5069", "democrat"))


def test_standard_input_and_settings(prune, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(EDUCATION.encode())))
    _, out, _ = prune("-", "--prune", "ccp", "--prune-with", "alpha=0.03", "--quiet")
    assert len(out.splitlines()) == 3  # It goes at 1/32.


def test_a_report_and_a_model_prune_as_fit_does(prune, fit, write):
    expected = fit("vote", "--prune", "pep").out
    write("report.txt", fit("vote", "--prune", "none").out)
    raised = fit("vote", "--save", "model.json", "--full").out
    assert prune("model.json", "--prune", "pep", "--quiet")[1] in expected
    assert prune("model.json", "--train", "vote", "--quiet")[1] in raised
    status, out, err = prune("report.txt", "--prune", "pep", "--quiet")
    assert (status, err, out.count(":")) == (0, "", 4)
    fit("vote", "--save", "lean.json")
    assert "pruned already" in prune("lean.json", "--quiet")[2]


def test_a_report_shows_that_there_is_a_third_class(prune, fit, write):
    write("report.txt", fit("iris", "--max-depth", 1).out)
    status, _, err = prune("report.txt")
    assert status == 1
    assert "counts by class" in err


def test_holdout_rows(prune, write):
    write("tree.txt", EDUCATION)
    write("held.csv", "spending,class\nu,republican\nn,democrat\n")
    _, out, _ = prune("tree.txt", "--prune", "rep", "--holdout", "held.csv", "--quiet")
    assert len(out.splitlines()) == 3
    status, _, err = prune("tree.txt", "--prune", "rep")
    assert status == 1
    assert "--holdout FILE" in err


def test_the_flags_for_reading_apply_to_the_rows(fit, write, folder, capsys):
    write("grow.csv", "天气,打球\n晴,是\n晴,是\n雨,否\n")
    (folder / "held.csv").write_text("天气,打球\n雨,是\n", "gbk")
    fit("grow.csv", "--id3", "--save", "tree.json")
    flags = ["--prune", "rep", "--holdout", "held.csv", "--encoding", "gbk", "--quiet"]
    assert main(["prune", "tree.json", *flags]) == 0
    assert capsys.readouterr().out == "是 (3.0/1.0)\n"
