"""`c45 fit --draw FILE`."""

import pytest

from c45.export import to_dot, to_svg
from support.drawn import fitted


@pytest.mark.parametrize(("name", "draw"), [("t.svg", to_svg), ("t.dot", to_dot), ("t.gv", to_dot)])
def test_the_name_chooses_the_format(fit, folder, name, draw):
    assert fit("watermelon_3", "--draw", name).status == 0
    assert (folder / name).read_text("utf-8") == draw(fitted("watermelon_3"))


def test_the_page_names_the_data_and_has_the_commands_errors(fit, folder):
    assert fit("soybean", "--draw", "t.HTML").row("pruned")[-2:] == ["25", "(3.7%)"]
    page = (folder / "t.HTML").read_text("utf-8")
    assert "<title>soybean: " in page
    assert "25 (3.7%)" in page


def test_unpruned_draws_the_cuts_if_there_was_pruning(fit, folder):
    fit("vote", "--unpruned", "--draw", "t.svg")
    assert (folder / "t.svg").read_text("utf-8") == to_svg(fitted("vote"), pruning=True)
    assert fit("vote", "--unpruned", "--prune", "none", "--draw", "t.svg").status == 0
    assert (folder / "t.svg").read_text("utf-8") == to_svg(fitted("vote").unpruned_tree_)


def test_a_bad_name_is_refused_before_any_work(fit, folder, write):
    assert "--draw tree.png names no drawing format" in fit("absent", "--draw", "tree.png").err
    write("data.dot", "a,b\n1,x\n")
    assert "would overwrite" in fit("data.dot", "--draw", "data.dot").err
    assert (folder / "data.dot").read_text() == "a,b\n1,x\n"
