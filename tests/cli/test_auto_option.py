"""`c45 fit --auto`."""

import pytest

import c45


@pytest.mark.parametrize("more", [(), ("--cost", "bad", "good", 5)])
def test_the_flags_it_reports_give_the_same_output(fit, more):
    summary, chosen, *rest = fit("credit-g", "--auto", *more).out.split("\n\n")
    flags = chosen.removeprefix("Chosen: ").split()
    assert fit("credit-g", *flags, *more).out.split("\n\n") == [summary, *rest]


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
