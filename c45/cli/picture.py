"""`--draw FILE`: a drawing in the format that the file's name asks for."""

from collections.abc import Callable
from pathlib import Path

from c45.cli.outputs import write
from c45.errors import InputError, Option
from c45.export import to_dot, to_html, to_svg
from c45.tree import Tree

_OTHER_THAN_SVG: dict[str, Callable[[Tree], str]] = {
    ".html": to_html,
    ".dot": to_dot,
    ".gv": to_dot,
}


def check_picture(picture: Option) -> None:
    if _suffix(picture.value) not in (".svg", *_OTHER_THAN_SVG):
        raise InputError(picture, " names no drawing format. End it with .svg, .html or .dot.")


def draw(tree: Tree, path: str, *, with_cuts: bool) -> None:
    if render := _OTHER_THAN_SVG.get(_suffix(path)):
        text = render(tree)
    else:
        text = to_svg(tree, pruning=with_cuts and tree.record is not None)
    write([text.encode()], path)


def _suffix(path: object) -> str:
    return Path(str(path)).suffix.lower()
