"""The flags of `c45 fit` that choose and explain pruning."""

from dataclasses import asdict

import pytest

from c45 import C45Classifier, ID3Classifier, datasets, read
from c45.cli import main
from c45.learners.tree import ID3Learner
from c45.pruning import CCP, METHODS


@pytest.fixture
def fit(capsys, tmp_path, monkeypatch):
    """Runs the command beside two halves of iris, and gives all that it printed."""
    monkeypatch.chdir(tmp_path)
    X, y = datasets.load("iris")
    for start, name in enumerate(["train.csv", "held.csv"]):
        X.join(y)[start::2].to_csv(name, index=False)

    def run(line, status=0):
        assert main(["fit", *line.split()]) == status
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("name", METHODS)
def test_a_trace_has_the_formula_and_any_candidates(fit, name):
    out = fit(f"labor --prune {name} --trace")
    assert METHODS[name].describe() in out
    assert "(root)" in out
    assert ("Candidates:" in out) == (name in ("ccp", "bootstrap", "cvp", "log_loss", "brier"))


def test_small_alphas_keep_their_digits(fit):
    alpha = CCP().path(C45Classifier().fit(*datasets.load("vote")).unpruned_tree_).alpha[1]
    assert f"\n{alpha:.9f} " in fit("vote --prune ccp --trace").partition("Candidates:")[2]


@pytest.mark.parametrize("name", ["rep", "ccp", "cvp", "early_stopping"])
def test_a_holdout_file(fit, name):
    model = ID3Classifier(pruning=name).fit(*read("train.csv"), holdout=read("held.csv"))
    out = fit(f"train.csv --id3 --prune {name} --holdout held.csv --cv 2")
    assert f"\n\n{model.tree_}\n\n" in out


def test_a_holdout_file_is_never_ignored(fit):
    assert "such as --prune rep." in fit("train.csv --holdout held.csv", status=1)


def test_id3_has_the_estimators_settings_and_flags_override_them(fit):
    settings = asdict(ID3Learner())
    assert settings.items() <= ID3Classifier().get_params().items()
    for flags, changes in [("--id3", {}), ("--min-cases 9 --id3", {"min_cases": 9})]:
        model = ID3Classifier(**changes).fit(*datasets.load("glass"))
        assert f"\n\n{model.tree_}\n\n" in fit(f"glass {flags}")


def test_it_says_why_there_is_one_leaf_or_no_pruning(fit, tmp_path):
    assert "one leaf. Growth stopped at max_depth=0." in fit("iris --max-depth 0")
    assert "pruned by CCP(alpha=1," in fit("iris --prune ccp --prune-with alpha=1")
    assert "Node 0: the root" in fit("iris --id3 --trace")
    (tmp_path / "two.csv").write_text("x,y\n1,a\n2,b\n")
    assert "too few rows" in fit("two.csv --id3 --prune rep")
