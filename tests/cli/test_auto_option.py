"""`c45 fit --auto`."""

import pytest

import c45
from c45.pruning import LeafPrice


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--max-leaves 4", {"max_leaves": 4}),
        ("--min-samples-leaf 0.2", {"min_samples_leaf": 0.2}),
        ("--size-penalty 0.5", {"size_penalty": 0.5}),
        ("--cost bad good 5", {"cost_matrix": {("bad", "good"): 5}}),
    ],
)
def test_it_prints_the_librarys_tree_and_its_errors(fit, flags, options):
    X, y = c45.datasets.load("credit-g")
    model = c45.AutoTreeClassifier(**options).fit(X, y)
    run = fit("credit-g", "--auto", "--event", "bad", *flags.split())
    assert f"\n\n{c45.export.to_text(model, event='bad')}\n\n" in run.out
    figures = model.tree_.n_nodes, model.tree_.n_leaves, (model.predict(X) != y).sum()
    assert run.row("pruned")[:3] == list(map(str, figures))


def test_its_trace_has_the_formula_and_the_depths_tried(fit):
    out = fit("labor", "--auto", "--trace").out
    assert LeafPrice.describe() in out
    assert "Decisions of LeafPrice(" in out
    assert "Candidates:\nmax_depth" in out


def test_a_limit_on_leaves_needs_it_and_whole_rows(fit):
    assert "--max-leaves goes only with --auto" in fit("labor", "--max-leaves", 3).err
    run = fit("labor", "--auto", "--max-leaves", 3, "--unknowns", "fractional")
    assert "but --unknowns fractional would divide some" in run.err


def test_it_saves_the_librarys_model(fit):
    assert fit("labor", "--auto", "--seed", 3, "--save", "m.json", "--draw", "t.svg").status == 0
    model = c45.AutoTreeClassifier(random_state=3).fit(*c45.datasets.load("labor"))
    loaded = c45.load("m.json")
    assert (loaded.get_params(), str(loaded.tree_)) == (model.get_params(), str(model.tree_))


@pytest.mark.parametrize("flags", [("--min-cases", 3), ("--prune", "pep"), ("--boost", 3)])
def test_settings_that_it_would_override_are_refused(fit, flags):
    run = fit("labor", "--auto", *flags)
    assert run.status != 0
    assert "--auto" in run.err
    assert flags[0] in run.err


def test_its_options_ask_for_it(fit):
    assert fit("golf", "--max-leaves", 3).err == "Error: --max-leaves goes only with --auto.\n"
