"""Choosing a picture's font."""

from xml.etree import ElementTree

import pytest

import c45
from c45.cli import main

TREE = c45.Tree.from_text("x = a: yes (3)\nx = b: no (2)")


def test_the_font_comes_first():
    root = ElementTree.fromstring(c45.export.to_svg(TREE, font="思源黑体 CN"))
    assert root.get("font-family").startswith("'思源黑体 CN', Helvetica")
    assert c45.export.to_dot(TREE, font="Noto Sans").count('fontname="Noto Sans"') == 2


@pytest.mark.parametrize("draw", [c45.export.to_svg, c45.export.to_dot])
def test_a_font_cannot_add_markup(draw):
    with pytest.raises(c45.InputError, match="the name of one font"):
        draw(TREE, font='a" onload="b')


def test_the_command_takes_a_font_and_asks_for_a_form(tmp_path, capsys):
    c45.save(TREE, path := str(tmp_path / "tree.json"))
    assert main(["export", path, "--to", "svg", "--font", "Georgia"]) == 0
    assert "'Georgia', " in capsys.readouterr().out
    assert main(["export", path]) == 2
    assert capsys.readouterr().err == (
        "Error: Say which form to write. "
        "Pass --to with text, svg, html, dot, sql, python or onnx.\n"
    )
