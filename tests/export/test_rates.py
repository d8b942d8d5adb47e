"""Each leaf's rate of one class, printed and drawn."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import c45
from c45 import export
from c45.cli import main

X = pd.DataFrame({"x": pd.Categorical(["a"] * 80 + ["b"] * 200, ["a", "b", "none"])})
Y = pd.Series(["ill"] * 30 + ["well"] * 247 + ["ill"] * 3, name="y")
FORMS = ["text", "svg", "dot", "html"]


def rates(text):
    return sorted(set(re.findall(r"\d+\.\d% (?:ill|well)", text)))


@pytest.fixture(scope="module")
def model():
    return c45.ID3Classifier(smoothing="shrinkage").fit(X, Y)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    X.join(Y).to_csv("t.csv", index=False)

    def run(line, status=0):
        assert main(line.split()) == status
        return "".join(capsys.readouterr())

    return run


def test_a_rate_is_that_of_the_rows_and_an_empty_leaf_has_none(model):
    assert export.to_text(model, event="ill").splitlines() == [
        "x = a: well (80.0/30.0)  37.5% ill",
        "x = b: well (200.0/3.0)  1.5% ill",
        "x = none: well (0.0)",
    ]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_shows_the_rates_on_request(model, form):
    write = getattr(export, f"to_{form}")
    assert rates(write(model)) == []
    pruned_to_a_leaf = ["11.8% ill"] if form == "html" else []  # The page offers other prunings.
    assert rates(write(model, event="ill")) == ["1.5% ill", *pruned_to_a_leaf, "37.5% ill"]
    with pytest.raises(c45.InputError, match=r"not a class\. Choose from 'ill', 'well'"):
        write(model, event="sick")


@pytest.mark.parametrize(("labels", "event"), [((0, 1), 0), ((0, 1), "0"), ((False, True), False)])
def test_a_class_can_be_falsy_or_given_as_it_prints(labels, event):
    tree = c45.ID3Classifier().fit(X, Y.map(dict(zip(["ill", "well"], labels, strict=True)))).tree_
    assert f"37.5% {labels[0]}" in export.to_text(tree, event=event)


def test_the_name_of_the_class_is_escaped():
    model = c45.ID3Classifier().fit(X, Y.replace("ill", name := '</script>"&'))
    assert f"37.5% {name}" in ElementTree.fromstring(export.to_svg(model, event=name)).itertext()
    assert r"37.5% </script>\"&amp;" in export.to_dot(model, event=name)
    assert name not in export.to_html(model, event=name)


@pytest.mark.parametrize("form", FORMS)
def test_the_export_command(run, model, form):
    c45.save(model, "m.json")
    expected = getattr(export, f"to_{form}")(c45.load("m.json"), event="ill")
    assert run(f"export m.json --to {form} --event ill").rstrip() == expected.rstrip()


def test_other_exports_refuse_it(run):
    assert "--event goes only with" in run("export m.json --to sql --event ill", status=2)


@pytest.mark.parametrize("picture", ["t.svg", "t.dot", "t.html"])
def test_fit_shows_the_rarer_class_if_a_test_changes_only_its_rate(run, picture):
    assert rates(run(f"fit t.csv --auto --draw {picture}")) == ["1.5% ill", "37.5% ill"]
    assert "37.5% ill" in Path(picture).read_text("utf-8")


def test_otherwise_fit_shows_rates_only_on_request(run):
    assert rates(run("fit t.csv --auto --cost ill well 5")) == []
    assert rates(run("fit t.csv --event well")) == ["88.2% well"]


def test_a_misspelt_class_is_refused_before_the_fit(run):
    assert "--event sick is not a class" in run("fit t.csv --event sick --save m.json", status=1)
    assert not Path("m.json").exists()
