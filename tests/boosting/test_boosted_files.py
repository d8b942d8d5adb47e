"""Boosted trees in files and in the command."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import c45
from c45.cli import main
from c45.persistence.envelope import write_content


@pytest.fixture(scope="module")
def labor():
    return c45.datasets.load("labor")


@pytest.fixture(scope="module")
def model(labor):
    return c45.C45BoostClassifier(3, cost_matrix={("bad", "good"): 20}).fit(*labor)


def test_round_trip(model, labor, tmp_path):
    c45.save(model, path := tmp_path / "model.json")
    loaded, X = c45.load(path), labor[0]
    assert loaded.get_params() == model.get_params()
    assert loaded.committee_.rounds.equals(model.committee_.rounds)
    assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert_array_equal(loaded.predict(X), model.predict(X))
    c45.save(model.committee_, path)
    assert str(c45.load(path)) == str(model.committee_)


@pytest.mark.parametrize(
    ("part", "damage"),
    [
        ("trees", lambda trees: []),
        ("trees", lambda trees: trees[:2]),
        ("trees", lambda trees: trees[:1] * 3),
        *(("sharpness", lambda _, bad=bad: bad) for bad in (0, -1, None, "inf", 1e308, [1])),
        ("votes", lambda votes: None),
        ("votes", lambda votes: votes[:2]),
        ("votes", lambda votes: [*votes, votes[0]]),
        ("votes", lambda votes: [votes[0][:-2], *votes[1:]]),
        *(
            ("votes", lambda votes, bad=bad: [*votes[:2], [bad, *votes[2][1:]]])
            for bad in (None, "nan", "inf", "-inf", "many", 1e308, [1])
        ),
        ("training_errors", lambda errors: [2, 0, 0]),
        ("cost_matrix", lambda costs: costs[:2]),
        ("cost_matrix", lambda costs: [0, None, 1, 0]),
    ],
)
def test_damage(model, tmp_path, part, damage):
    c45.save(model, path := tmp_path / "model.json")
    content = json.loads(path.read_text())["content"]
    committee = content["fitted"]["committee_"]
    committee[part] = damage(committee[part])
    write_content(content, path)
    with pytest.raises(c45.InputError, match="damaged"):
        c45.load(path)


@pytest.mark.parametrize("full", [False, True])
def test_version_2_keeps_the_votes_and_the_branches_for_unknowns(model, labor, tmp_path, full):
    c45.save(model, path := tmp_path / "model.json", full=full)
    assert json.loads(path.read_text())["version"] == 2
    saved, loaded = model.committee_, c45.load(path).committee_
    for before, after in zip(saved.votes, loaded.votes, strict=True):
        assert_array_equal(after, before)
    for before, after in zip(saved.trees, loaded.trees, strict=True):
        assert (before.tests.unknown_branch[~before.is_leaf] >= 0).all()
        assert_array_equal(after.tests.unknown_branch, before.tests.unknown_branch)
    assert "or unknown" in str(loaded)
    rows = labor[0].mask(np.random.default_rng(0).random(labor[0].shape) < 0.5)
    assert_array_equal(loaded.predict_proba(rows), saved.predict_proba(rows))


def test_a_committee_of_version_1_is_the_same_when_saved_again(tmp_path):
    old = c45.load(Path(__file__).parents[1] / "persistence/version_1_boost.json")
    c45.save(old, path := tmp_path / "model.json")
    rows, _ = c45.datasets.load("golf_unknown")
    assert_array_equal(c45.load(path).predict_proba(rows), old.predict_proba(rows))


def test_without_a_number_the_command_reports_flags_that_give_the_same_model(capsys):
    assert main(["fit", "labor", "--boost"]) == 0
    out = capsys.readouterr().out
    flags = out.split("\n\n")[1].removeprefix("Chosen: ").split()
    assert flags[::2] == ["--boost", "--learning-rate", "--max-depth"]
    assert main(["fit", "labor", *flags]) == 0
    assert capsys.readouterr().out == out


def test_data_in_place_of_the_number_is_explained(capsys):
    assert main(["fit", "--boost", "labor"]) != 0
    assert "Name the data before --boost" in capsys.readouterr().err


def test_a_member_exports_as_any_tree_does(model):
    assert "<svg" in c45.export.to_svg(model.committee_.trees[1])
    for export in (c45.export.to_svg, c45.export.to_sql):
        with pytest.raises(c45.InputError, match=r"committee_\.trees\[0\]"):
            export(model)


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--cost bad good 20", {"cost_matrix": {("bad", "good"): 20}}),
        ("--confidence 0.1 --max-depth 2", {"confidence": 0.1, "max_depth": 2}),
        ("--prune none --threshold training", {"confidence": None, "threshold": "training"}),
    ],
)
def test_the_command(labor, tmp_path, capsys, flags, options):
    path, model = str(tmp_path / "m.json"), c45.C45BoostClassifier(4, **options).fit(*labor)
    shared = ["--target", "class", "--test", "labor", "--cv", "2", "--save", path]
    assert main(["fit", "labor", "--boost", "4", *shared, *flags.split()]) == 0
    out = capsys.readouterr().out
    assert all(words in out for words in ("weighted_error", "test errors", "2-fold errors"))
    assert c45.load(path).get_params() == model.get_params()
    assert main(["predict", path, "labor"]) == 0
    assert capsys.readouterr().out.split()[1:] == model.predict(labor[0]).tolist()


@pytest.mark.parametrize(
    "flags", ["--draw t.svg", "--trace", "--id3", "--prune pep", "--soft-thresholds", "--boost 0"]
)
def test_flags_that_are_refused(capsys, flags):
    assert main(["fit", "labor", "--boost", "3", *flags.split()]) != 0
    assert flags.split()[0] in capsys.readouterr().err.partition("Error: ")[2]


@pytest.mark.parametrize("form", ["text", "svg", "sql", "python"])
def test_export_says_how_to_get_one_tree(model, tmp_path, capsys, form):
    c45.save(model, path := tmp_path / "model.json")
    assert main(["export", str(path), "--to", form]) == 1
    assert "Fit without --boost" in capsys.readouterr().err
