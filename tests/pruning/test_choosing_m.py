"""MEP's choice of m, against pruning with each m in turn."""

import numpy as np
import pytest

import c45
from c45 import C45Classifier, InputError
from c45.cli import main
from c45.pruning import MEP


@pytest.mark.parametrize("name", ["glass", "vehicle", "diabetes"])
@pytest.mark.parametrize("m", ["auto", [300, 0, 7.5], np.array([2, 40])], ids=str)
def test_the_fewest_errors_and_then_the_fewest_leaves_win(name, m):
    X, y = c45.datasets.load(name)
    held = np.arange(len(y)) % 3 == 0
    holdout = X[held], y[held]
    model = C45Classifier(pruning=MEP(m)).fit(X[~held], y[~held], holdout=holdout)
    values = 2.0 ** np.arange(-1, 11) if isinstance(m, str) else sorted(m)
    each = [model.unpruned_tree_.prune(MEP(value)) for value in values]
    scores = [((tree.predict(X[held]) != y[held]).mean(), tree.n_leaves) for tree in each]
    best = scores.index(min(scores))
    for tree in (model.tree_, model.unpruned_tree_.prune(MEP(m), holdout=holdout)):
        assert str(tree) == str(each[best])
        assert tree.trace.equals(each[best].trace)
        table = tree.candidates
        assert table[["estimate", "leaves"]].to_numpy() == pytest.approx(np.array(scores))
        assert table.errors.tolist() == [t.errors[t.is_leaf].sum() for t in each]
        assert table.m[table.chosen].tolist() == [values[best]]


@pytest.mark.parametrize(("m", "grown_on"), [(None, 150), (4, 150), ("auto", 120), ((1, 8), 120)])
def test_fit_holds_out_rows_only_to_choose_and_the_model_is_saved(m, grown_on, tmp_path):
    model = C45Classifier(pruning=MEP(m, holdout_share=0.2)).fit(*c45.datasets.load("iris"))
    assert model.tree_.weight[0] == grown_on
    c45.save(model, tmp_path / "model.json", full=True)
    loaded = c45.load(tmp_path / "model.json")
    assert np.array_equal(loaded.pruning.m, m)
    assert loaded.tree_.candidates.equals(model.tree_.candidates)


@pytest.mark.parametrize("m", ["best", [], [1, -1], [1, "auto"], [[1, 2]], {1: 2}, np.inf], ids=str)
def test_values_that_are_refused(m):
    with pytest.raises(InputError, match="a list of them"):
        MEP(m)


def test_choosing_needs_a_holdout_set():
    tree = C45Classifier(pruning=None).fit(*c45.datasets.load("iris")).tree_
    with pytest.raises(InputError, match="holdout="):
        tree.prune(MEP("auto"))


def test_the_command_prints_the_candidates(capsys):
    assert not main(["fit", "glass", "--prune", "mep", "--prune-with", "m=auto", "--trace"])
    assert "1024" in capsys.readouterr().out.partition("Candidates:")[2].replace(",", "")
